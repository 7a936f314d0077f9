// What threads and monitors ask of the folders above them.
#pragma once

#include "vm/threads/thread.h"

namespace breve {

// Whether one of the newest frames is that of a @ReservedStackAccess method. In vm/execution.
bool mayUseReservedStack(const ThreadState& thread);

// These two take a virtual thread off its carrier, and return only if it must keep that. For both,
// the lock stack names the object; only the second's caller owns it. In vm/continuations.
void tryBlockUnmounted(Thread& thread, Handle object);
void tryWaitUnmounted(Thread& thread, Handle object, Timeout timeout);

}  // namespace breve
