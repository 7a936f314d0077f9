#include "vm/concurrency/stack_check.h"

#include <utility>

#include "vm/concurrency/upcalls.h"
#include "vm/library/continuation_names.h"
#include "vm/objects/exceptions.h"

namespace breve {

// Using the reserved stack moves no limit, so the overflow is met again once the
// @ReservedStackAccess method has returned.
void handleStackCheck(Thread& thread, uintptr_t stackPointer) {
  thread.poll();
  throwIfSent(thread);
  const uintptr_t limit = thread.realStackLimit();
  if (stackPointer >= limit) return;
  if (stackPointer < limit - Thread::kReservedStack || !mayUseReservedStack(thread))
    throwStackOverflow(thread);
}

void throwIfSent(Thread& thread) {
  if (thread.sentException != nullptr) raise(thread, std::exchange(thread.sentException, nullptr));
  if (thread.metMemoryFault.load(std::memory_order_relaxed)) {
    thread.metMemoryFault = false;
    raise(thread, library::internalError,
          "a fault occurred in a recent unsafe memory access operation");
  }
}

void throwStackOverflow(Thread& thread) {
  if (library::hasContinuations() && thread.currentThread != nullptr) {
    // The error may strike the code that restores scoped values, so the library must find them anew
    // from the stack.
    library::threadScopedBindings.set(thread.currentThread, nullptr);
    thread.scopedValueCache = nullptr;
  }
  raise(thread, newBareThrowable(thread, library::stackOverflowError));
}

void claimReservedSlots(Thread& thread, const Slot* end) {
  if (!isWithinReservedSlots(thread, end) || !mayUseReservedStack(thread))
    throwStackOverflow(thread);
}

}  // namespace breve
