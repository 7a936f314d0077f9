// Virtual threads that block on a monitor or wait on one without a carrier (JEP 491).
//
// Such a thread stands in the monitor's queues as a platform thread does. Waking it hands it to the
// library's unblocker thread, which schedules it. It then competes for the monitor before any of
// its frames run, and goes back to its scheduler if it loses.
#pragma once

#include "vm/threads/monitor_queues.h"

namespace breve {

// These two return only if the thread must keep its carrier. For both, the lock stack names the
// object; only the second's caller owns it.
void tryBlockUnmounted(Thread& thread, Handle object);
void tryWaitUnmounted(Thread& thread, Handle object, Timeout timeout);

enum class Acquisition : uint8_t {
  kDone,          // or there was no monitor to acquire
  kWaitCutShort,  // done, after a wait that no notification ended
  kBlocked,
};

// For a continuation that is about to be resumed. Not a safepoint.
Acquisition acquireAwaitedMonitor(Thread& thread, Object* chunk);

// The object that a suspended continuation is blocked on or waits on, or null.
Object* awaitedMonitor(Object* chunk);

// Neither is a safepoint.
void markNotified(Object* virtualThread);
void unblockLater(Object* virtualThread);

// Waits for threads to unblock, and returns the first of a list of them.
Object* takeThreadsToUnblock(Thread& thread);

}  // namespace breve
