// The interpreter's registers, and what a step can answer.
//
// A step is the usual case of one instruction: it reaches no safepoint and throws nothing. In any
// other case it changes nothing and answers kSlowPath, and slow_paths.cpp runs the instruction.
#pragma once

#include <cstdint>
#include <tuple>

#include "vm/execution/interpreter_frame.h"

namespace breve::interpreter {

enum class Next : uint8_t {
  kContinue,
  kSlowPath,
  kLoopCheck,  // a backward branch was taken, and a safepoint or a change of tier is due
  kCall,       // the callee is chosen, but takes more than a frame to start
};

// The C++ type for a Kind, given by its position in a family of opcodes.
template <int kPosition>
using TypeAt =
    std::tuple_element_t<kPosition, std::tuple<int32_t, int64_t, float, double, Object*>>;

template <typename T>
inline constexpr int kSlotsOf = std::is_arithmetic_v<T> && sizeof(T) == 8 ? 2 : 1;

struct Cursor {
  const uint8_t* pc;
  Slot* top;
  Slot* locals;
  InterpreterFrame* frame;
  ThreadState* thread;
  Method* callee = nullptr;  // with Next::kCall

  // The value whose first slot is `depth` below the top.
  template <typename T>
  T peek(int depth = kSlotsOf<T>) const {
    return top[-depth].as<T>();
  }
  template <typename T>
  T pop() {
    top -= kSlotsOf<T>;
    return top->as<T>();
  }
  template <typename T>
  void push(T value) {
    *top = Slot::of(value);
    top += kSlotsOf<T>;
  }

  uint16_t operand() const { return readU16(pc + 1); }
  Class& source() const { return *frame->body->source; }
  bool isPollRequested() const {
    return thread->stackLimit.load(std::memory_order_relaxed) == ThreadState::kPollRequested;
  }

  Next advance(int length) {
    pc += length;
    return Next::kContinue;
  }
};

}  // namespace breve::interpreter
