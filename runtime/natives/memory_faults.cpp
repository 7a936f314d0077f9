#include "runtime/natives/memory_faults.h"

#include <pthread.h>

#include <csetjmp>
#include <utility>

#include "jit/code/code_cache.h"
#include "jit/code/stubs.h"
#include "vm/base/no_safepoint.h"
#include "vm/execution/frames.h"
#include "vm/model/class.h"
#include "vm/objects/exceptions.h"

namespace breve::runtime {
namespace {

[[gnu::tls_model("initial-exec")]] constinit thread_local sigjmp_buf* blockAccess = nullptr;

bool isInUnsafe(const Thread& thread) {
  bool found = false;
  forEachFrame(thread, [&](const Frame& frame) {
    found =
        frame.method->flags.isNative() && frame.method->holder->name == "jdk/internal/misc/Unsafe";
    return false;
  });
  return found;
}

}  // namespace

void accessBlock(Thread& thread, FunctionRef<void()> access) {
  {
    const NoSafepoint noSafepoint;  // made before sigsetjmp, so that the jump does not skip its end
    sigjmp_buf abandoned;
    // Saving the signal mask would take a system call, so the handler restores it.
    if (sigsetjmp(abandoned, 0) == 0) {
      blockAccess = &abandoned;
      std::atomic_signal_fence(std::memory_order_seq_cst);
      access();
      std::atomic_signal_fence(std::memory_order_seq_cst);
      blockAccess = nullptr;
      return;
    }
  }
  raise(thread, library::internalError, "a fault occurred in an unsafe memory access operation");
}

bool recoverFromBusError(Thread& thread, const siginfo_t& fault, void* context) {
  if (fault.si_code != BUS_ADRERR) return false;
  if (sigjmp_buf* abandoned = std::exchange(blockAccess, nullptr)) {
    pthread_sigmask(SIG_SETMASK, &static_cast<ucontext_t*>(context)->uc_sigmask, nullptr);
    siglongjmp(*abandoned, 1);
  }
  if (!jit::isInCodeCache(jit::machineStateOf(context).instruction) && !isInUnsafe(thread)) {
    return false;
  }
  if (!jit::skipInstruction(context)) return false;
  thread.noteMemoryFault();
  return true;
}

}  // namespace breve::runtime
