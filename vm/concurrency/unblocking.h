// Waking a virtual thread that stands in a monitor's queues without a carrier. It is handed to the
// library's unblocker thread, which schedules it.
#pragma once

#include "vm/threads/thread.h"

namespace breve {

// Neither is a safepoint.
void markNotified(Object* virtualThread);
void unblockLater(Object* virtualThread);

// Waits for threads to unblock, and returns the first of a list of them.
Object* takeThreadsToUnblock(Thread& thread);

}  // namespace breve
