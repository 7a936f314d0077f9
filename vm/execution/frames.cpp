#include "vm/execution/frames.h"

#include "vm/concurrency/upcalls.h"
#include "vm/execution/engine.h"
#include "vm/execution/frame_roots.h"
#include "vm/execution/interpreter_frame.h"
#include "vm/execution/upcalls.h"
#include "vm/heap/upcalls.h"
#include "vm/threads/thread.h"

namespace breve {

void forEachFrame(const ThreadState& thread, FrameVisitor visit, FrameDetail detail) {
  thread.continuation == nullptr ? forEachFrameOnStack(thread, visit, detail)
                                 : forEachFrameWithFrozen(thread, visit, detail);
}

void forEachFrameOnStack(const ThreadState& thread, FrameVisitor visit, FrameDetail detail) {
  Thread::assertCallerOrStopped(thread);
  ExitFrame* exit = thread.compiledExit;
  for (InterpreterFrame* frame = thread.topFrame;; frame = frame->caller) {
    while (exit != nullptr) {
      if (!engine->visitFrames(exit, visit, detail)) return;
    }
    if (frame == nullptr) return;
    Frame seen{frame->method, frame->bci(), Tier::kInterpreter,
               frame->locals, frame,        frame->locked};
    if (detail == FrameDetail::kOperands && frame->method->kind == MethodKind::kBytecode)
      seen.operands = {frame->operands(), frame->top};
    if (!visit(seen)) return;
    exit = frame->compiledCallers;
  }
}

size_t frameCount(const ThreadState& thread) {
  size_t count = 0;
  forEachFrame(thread, [&](const Frame& /*frame*/) { return ++count != 0; });
  return count;
}

Object* localReference(const ThreadState& thread, size_t depth, uint32_t slot) {
  Object* found = nullptr;
  const auto look = [&](const Frame& frame) {
    if (depth == 0) found = frame.locals[slot].as<Object*>();
    return depth-- != 0;
  };
  forEachFrame(thread, look, FrameDetail::kSlots);
  return found;
}

void visitFrameRoots(ThreadState& thread, RootVisitor visit) {
  Thread::assertCallerOrStopped(thread);
  ExitFrame* exit = thread.compiledExit;
  for (InterpreterFrame* frame = thread.topFrame;; frame = frame->caller) {
    while (exit != nullptr) engine->visitRoots(exit, visit);
    if (frame == nullptr) break;
    visit(frame->locked);
    visitSlots(*frame->method, frame->bci(), frame->locals, {frame->operands(), frame->top}, visit);
    exit = frame->compiledCallers;
  }
  const Class* previous = nullptr;
  forEachFrameOnStack(thread, [&](const Frame& frame) {
    const Class* source = &frame.method->source();
    if (std::exchange(previous, source) != source) {
      Object* mirror = source->mirror;  // pinned, so the copy is not updated
      visit(mirror);
    }
    return true;
  });
}

bool mayUseReservedStack(const ThreadState& thread) {
  constexpr size_t kDeepestReservedCall = 32;
  bool found = false;
  size_t depth = 0;
  forEachFrame(thread, [&](const Frame& frame) {
    found = frame.method->hints.has(Hint::kReservedStackAccess);
    return !found && ++depth < kDeepestReservedCall;
  });
  return found;
}

}  // namespace breve
