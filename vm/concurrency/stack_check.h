// The stack check, which is also where a thread takes a safepoint and throws what others have sent.
#pragma once

#include "vm/model/slot.h"
#include "vm/threads/thread.h"

namespace breve {

// For code that has found `stackPointer` below ThreadState::stackLimit. Throws StackOverflowError
// if it is beyond the real limit too.
void handleStackCheck(Thread& thread, uintptr_t stackPointer);

inline void checkStack(Thread& thread) {
  thread.assertMayReachSafepoint();
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (here < thread.stackLimit.load(std::memory_order_relaxed)) [[unlikely]] {
    handleStackCheck(thread, here);
  }
}

// Throws what sendException or a memory fault has left for the thread.
void throwIfSent(Thread& thread);

// Builds the error in the part of the stack that is held back beyond the limit, without running
// Java code.
[[noreturn]] void throwStackOverflow(Thread& thread);

// For an interpreted frame that would end at `end`, beyond slotsEnd: throws StackOverflowError
// unless it may use the reserved stack.
void claimReservedSlots(Thread& thread, const Slot* end);

inline bool isWithinReservedSlots(const Thread& thread, const Slot* end) {
  constexpr size_t kReservedSlots = Thread::kReservedStack / sizeof(Slot);
  return end <= thread.slotsEnd + kReservedSlots;
}

}  // namespace breve
