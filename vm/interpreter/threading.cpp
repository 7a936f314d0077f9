#include "vm/interpreter/threading.h"

#include <utility>

#include "vm/base/no_safepoint.h"
#include "vm/interpreter/steps.h"
#include "vm/methods/fusion.h"

namespace breve::interpreter {
namespace {

// Under preserve_none a handler saves no register, and the cursor stays in the parameter registers.
using Handler = Stop (*)(const uint8_t* pc, Slot* top, Slot* locals, InterpreterFrame* frame,
                         ThreadState* thread) [[clang::preserve_none]];

extern const std::array<Handler, 256> kHandlers;

template <Opcode kOpcode>
[[gnu::always_inline]] inline Next stepOrSequence(Cursor& at) {
  constexpr int kPosition = kOpcode - quick::kFirstFused;
  if constexpr (kPosition >= 0 && kPosition < std::ssize(kFusedSequences)) {
    constexpr Sequence kSequence = kFusedSequences[kPosition];
    Next next = step<kSequence[0]>(at);
    if (next == Next::kContinue) next = step<kSequence[1]>(at);
    if (kSequence[2] != Opcode::kNop && next == Next::kContinue) next = step<kSequence[2]>(at);
    return next;
  } else {
    return step<kOpcode>(at);
  }
}

template <Opcode kOpcode>
[[clang::preserve_none, gnu::flatten]] Stop handle(const uint8_t* pc, Slot* top, Slot* locals,
                                                   InterpreterFrame* frame, ThreadState* thread) {
  Cursor at{pc, top, locals, frame, thread};
  const Next next = stepOrSequence<kOpcode>(at);
  if (next == Next::kContinue) [[likely]] {
    [[clang::musttail]] return kHandlers[*at.pc](at.pc, at.top, at.locals, at.frame, thread);
  }
  at.frame->pc = at.pc;
  at.frame->top = at.top;
  return {next, at.callee};
}

const std::array<Handler, 256> kHandlers = []<size_t... kCode>(std::index_sequence<kCode...>) {
  return std::array<Handler, 256>{handle<Opcode{kCode}>...};
}(std::make_index_sequence<256>{});

template <Opcode kOpcode>
[[gnu::cold]] Next stepAlone(Cursor& at) {
  using enum Opcode;
  if constexpr (isBetween(kOpcode, kIreturn, kInvokedynamic) ||
                isBetween(kOpcode, kMonitorenter, kMonitorexit)) {
    return Next::kSlowPath;
  } else {
    return step<kOpcode>(at);
  }
}

template <size_t... kCode>
Next stepAlone(Opcode opcode, Cursor& at, std::index_sequence<kCode...> /*all*/) {
  Next next = Next::kSlowPath;
  static_cast<void>(
      ((opcode == Opcode{kCode} && (next = stepAlone<Opcode{kCode}>(at), true)) || ...));
  return next;
}

}  // namespace

Next runOneStep(ThreadState& thread) {
  const NoSafepoint noSafepoint;
  InterpreterFrame* frame = thread.topFrame;
  Cursor at{frame->pc, frame->top, frame->locals, frame, &thread};
  // The first byte, since `wide` has a step of its own.
  const Next next = stepAlone(Opcode{frame->body->bytecode.get()[frame->bci()]}, at,
                              std::make_index_sequence<static_cast<size_t>(quick::kGetField)>());
  frame->pc = at.pc;
  frame->top = at.top;
  return next;
}

Stop runSteps(ThreadState& thread) {
  const NoSafepoint noSafepoint;
  InterpreterFrame* frame = thread.topFrame;
  return kHandlers[*frame->pc](frame->pc, frame->top, frame->locals, frame, &thread);
}

}  // namespace breve::interpreter
