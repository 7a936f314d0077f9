// An interpreted or native method's frame, in the thread's slots and not on its C++ stack.
//
//   ... caller's operands | arguments, further locals | InterpreterFrame | operands ...
//
// The arguments stay where the caller pushed them.
#pragma once

#include <cstdint>

#include "vm/methods/method_body.h"
#include "vm/model/thread_state.h"

namespace breve {

struct InterpreterFrame {
  InterpreterFrame* caller;
  ExitFrame* compiledCallers;  // the compiled frames between this and `caller`, if any
  Method* method;
  MethodBody* body;
  Slot* locals;
  Object* locked;           // by a synchronized method
  const uint8_t* returnPc;  // where `caller` goes on; null if C++ awaits the result

  // Valid while the frame is not running: the instruction, and the end of the operands that the
  // collector is to see.
  const uint8_t* pc;
  Slot* top;

  Slot* operands() { return reinterpret_cast<Slot*>(this + 1); }
  uint32_t bci() const { return static_cast<uint32_t>(pc - body->quickened.get()); }
};

inline const Slot* frameEnd(const MethodBody& body, const Slot* arguments) {
  constexpr size_t kHeaderSlots = sizeof(InterpreterFrame) / sizeof(Slot);
  return arguments + body.maxLocals + kHeaderSlots + body.maxStack;
}

inline bool frameFits(const ThreadState& thread, const MethodBody& body, const Slot* arguments) {
  return frameEnd(body, arguments) <= thread.slotsEnd;
}

// Leaves `pc` and `top` unset.
inline InterpreterFrame& pushFrame(ThreadState& thread, Method& method, MethodBody& body,
                                   Slot* arguments, const uint8_t* returnPc) {
  auto& frame = *reinterpret_cast<InterpreterFrame*>(arguments + body.maxLocals);
  frame.caller = thread.topFrame;
  frame.compiledCallers = nullptr;
  frame.method = &method;
  frame.body = &body;
  frame.locals = arguments;
  frame.locked = nullptr;
  frame.returnPc = returnPc;
  std::atomic_signal_fence(std::memory_order_release);  // a profiler's signal may walk the frames
  thread.topFrame = &frame;
  return frame;
}

}  // namespace breve
