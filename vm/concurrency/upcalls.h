// What threads and monitors ask of the folders above them.
#pragma once

#include "vm/threads/thread.h"

namespace breve {

// Whether one of the newest frames is that of a @ReservedStackAccess method. In vm/execution.
bool mayUseReservedStack(const ThreadState& thread);

// These two, in vm/continuations, unmount a virtual thread, and return only if it must stay on its
// carrier. For both, the lock stack names the object; only tryWaitUnmounted's caller owns the
// monitor.
void tryBlockUnmounted(Thread& thread, Handle object);
void tryWaitUnmounted(Thread& thread, Handle object, Timeout timeout);

}  // namespace breve
