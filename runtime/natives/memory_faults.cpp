#include "runtime/natives/memory_faults.h"

#include <pthread.h>

#include <csetjmp>
#include <utility>

#include "jit/code/code_cache.h"
#include "jit/code/stubs.h"
#include "jit/routines/block_access.h"
#include "jit/routines/raw_memory.h"
#include "vm/execution/frames.h"
#include "vm/model/class.h"
#include "vm/threads/thread.h"

namespace breve::runtime {
namespace {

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

bool recoverFromBusError(Thread& thread, const siginfo_t& fault, void* context) {
  if (fault.si_code != BUS_ADRERR) return false;
  if (sigjmp_buf* abandoned = std::exchange(jit::blockAccess, nullptr)) {
    pthread_sigmask(SIG_SETMASK, &static_cast<ucontext_t*>(context)->uc_sigmask, nullptr);
    siglongjmp(*abandoned, 1);
  }
  const void* instruction = jit::machineStateOf(context).instruction;
  if (!jit::isInCodeCache(instruction) && !jit::isInShortAccess(instruction) &&
      !isInUnsafe(thread)) {
    return false;
  }
  if (!jit::skipInstruction(context)) return false;
  thread.noteMemoryFault();
  return true;
}

}  // namespace breve::runtime
