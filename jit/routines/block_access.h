// Memory outside the heap may be a mapped file that has been cut short, and touching that raises
// SIGBUS. An operation on a block of such memory is then abandoned.
#pragma once

#include <atomic>
#include <csetjmp>

namespace breve::jit {

// While a thread is in tryBlockAccess, where the signal's handler jumps to.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local sigjmp_buf* blockAccess = nullptr;

// False if it was abandoned. `access` reaches no safepoint and owns nothing. This is never inlined,
// and arguments get here much faster in registers than in a closure.
template <typename Access, typename... Arguments>
bool tryBlockAccess(Access access, Arguments... arguments) {
  sigjmp_buf abandoned;
  // Saving the signal mask would take a system call, so the handler restores it.
  if (sigsetjmp(abandoned, 0) != 0) return false;
  blockAccess = &abandoned;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  access(arguments...);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  blockAccess = nullptr;
  return true;
}

}  // namespace breve::jit
