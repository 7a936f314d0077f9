#include "vm/interpreter/early_ends.h"

#include <algorithm>

#include "vm/execution/frame_image.h"
#include "vm/execution/frames.h"
#include "vm/execution/handlers.h"
#include "vm/methods/assigned_locals.h"

namespace breve::interpreter {
namespace {

bool isDue(const Thread& thread, bool repeats) {
  const EarlyEnd* end = thread.earlyEnd.get();
  return end != nullptr && (end->step == EarlyEnd::Step::kRepeatCall) == repeats &&
         frameCount(thread) == end->height;
}

// A parameter whose slot has been used for something else is passed as zero.
void noteArguments(const InterpreterFrame& frame, EarlyEnd& end) {
  const std::vector<Kind> kinds = kindsOfLocals(ControlFlow(*frame.method), frame.bci());
  for (const Kind kind : frame.body->parameters.get()) {
    const auto slot = static_cast<uint32_t>(end.values.size());
    if (kind == Kind::kReference) end.references.push_back(slot);
    end.values.push_back(kinds[slot] == kind ? frame.locals[slot] : Slot{});
    end.values.resize(slot + slotCount(kind));
  }
}

}  // namespace

bool endsEarly(const Thread& thread) { return isDue(thread, false); }

Slot takeEarlyEnd(Thread& thread) {
  const InterpreterFrame& frame = *thread.topFrame;
  FrameImage image{
      frame.method, frame.bci(), false, {frame.locals, frame.locals + frame.body->maxLocals}};
  image.slots.emplace_back();
  abandonFrame(thread, image);
  EarlyEnd& end = *thread.earlyEnd;
  if (end.step == EarlyEnd::Step::kReturn)
    return std::exchange(thread.earlyEnd, nullptr)->values[0];
  noteArguments(frame, end);
  end.step = EarlyEnd::Step::kRepeatCall;
  --end.height;
  return {};
}

bool repeatsCall(Thread& thread) {
  if (!isDue(thread, true)) return false;
  InterpreterFrame& frame = *thread.topFrame;
  frame.top = std::ranges::copy(std::exchange(thread.earlyEnd, nullptr)->values, frame.top).out;
  return true;
}

}  // namespace breve::interpreter
