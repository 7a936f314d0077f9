// Touching a mapped file beyond its end raises SIGBUS, which Java code sees as an InternalError.
//
// A single load or store is skipped, and the error follows at the thread's next stack check: so
// Unsafe's accesses need no bookkeeping, in compiled code or out of it. An operation on a block is
// abandoned (see jit/routines/block_access.h).
#pragma once

#include <csignal>

namespace breve {
class Thread;
}

namespace breve::runtime {

// For the signal handler. False unless the fault is in compiled code or one of Unsafe's methods.
bool recoverFromBusError(Thread& thread, const siginfo_t& fault, void* context);

}  // namespace breve::runtime
