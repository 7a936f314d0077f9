// Virtual threads that block on a monitor or wait on one without a carrier (JEP 491).
//
// Such a thread stands in the monitor's queues as a platform thread does. Once woken, it
// competes for the monitor before any of its frames run, and goes back to its scheduler if it
// loses.
#pragma once

#include "vm/concurrency/monitor_queues.h"

namespace breve {

enum class Acquisition : uint8_t {
  kDone,          // or there was no monitor to acquire
  kWaitCutShort,  // done, after a wait that no notification ended
  kBlocked,
};

// For a continuation that is about to be resumed. Not a safepoint.
Acquisition acquireAwaitedMonitor(Thread& thread, Object* chunk);

// The object that a suspended continuation is blocked on or waits on, or null.
Object* awaitedMonitor(Object* chunk);

}  // namespace breve
