#include "vm/debugging/frame_access.h"

#include "vm/execution/engine.h"
#include "vm/execution/interpreter_frame.h"
#include "vm/methods/assigned_locals.h"

namespace breve {
namespace {

std::vector<Kind> kindsIn(const Frame& frame) {
  if (frame.method->kind == MethodKind::kBytecode)
    return kindsOfLocals(ControlFlow(*frame.method), frame.bci);
  std::vector<Kind> kinds;
  for (const Kind kind : frame.method->body->parameters.get()) {
    kinds.push_back(kind);
    if (slotCount(kind) == 2) kinds.push_back(Kind::kVoid);
  }
  return kinds;
}

std::vector<Frame> newestTwoFrames(const Thread& owner) {
  std::vector<Frame> frames;
  forEachFrame(owner, [&](const Frame& frame) {
    frames.push_back(frame);
    return frames.size() < 2;
  });
  return frames;
}

// Not so if the VM made the call, or a method handle did.
bool isCalledByInstruction(const Method& callee, const Frame& caller) {
  if (caller.method->kind != MethodKind::kBytecode) return false;
  const MethodBody& body = *caller.method->body;
  if (!body.instructionAt(caller.bci).isInvoke()) return false;
  const CallSite& site = body.siteAt(caller.bci);
  const Method* target = site.target;
  return site.appendix == nullptr && target != nullptr && target->name() == callee.name() &&
         target->descriptor() == callee.descriptor();
}

EndRefusal request(Thread& owner, const std::vector<Frame>& frames, EarlyEnd end) {
  if (frames[0].method->kind != MethodKind::kBytecode || frames[0].place == nullptr)
    return EndRefusal::kOpaqueFrame;
  owner.earlyEnd = std::make_unique<EarlyEnd>(std::move(end));
  if (engine != nullptr) engine->interpretFrames(owner);
  return EndRefusal::kNone;
}

}  // namespace

FrameAccess::FrameAccess(Thread* owner, const Frame& frame, uint32_t inlinedDepth)
    : owner_(owner), frame_(frame), inlinedDepth_(inlinedDepth), kinds_(kindsIn(frame)) {
  if (!isOnStack()) frozenLocals_.assign(frame.locals, frame.locals + kinds_.size());
}

std::optional<FrameAccess> FrameAccess::find(Thread* owner, FunctionRef<void(FrameVisitor)> walk,
                                             size_t depth) {
  std::optional<FrameAccess> found;
  const void* place = nullptr;
  uint32_t inlinedDepth = 0;
  walk([&](const Frame& frame) {
    inlinedDepth = std::exchange(place, frame.place) == frame.place ? inlinedDepth + 1 : 0;
    if (depth-- == 0) found = FrameAccess(owner, frame, inlinedDepth);
    return !found;
  });
  return found;
}

Kind FrameAccess::kindOf(uint32_t slot) const {
  return slot < kinds_.size() ? kinds_[slot] : Kind::kVoid;
}

Slot FrameAccess::read(Thread& thread, uint32_t slot) const {
  if (!isOnStack()) return frozenLocals_[slot];
  if (frame_.tier == Tier::kInterpreter)
    return static_cast<InterpreterFrame*>(frame_.place)->locals[slot];
  return engine->readLocal(thread, {*owner_, static_cast<ExitFrame*>(frame_.place), inlinedDepth_,
                                    slot, kinds_[slot] == Kind::kReference});
}

bool FrameAccess::write(uint32_t slot, Slot value) const {
  if (!isOnStack()) return false;
  if (frame_.tier != Tier::kInterpreter) {
    return engine->writeLocal({*owner_, static_cast<ExitFrame*>(frame_.place), inlinedDepth_, slot,
                               kinds_[slot] == Kind::kReference},
                              value);
  }
  static_cast<InterpreterFrame*>(frame_.place)->locals[slot] = value;
  return true;
}

EndRefusal returnEarly(Thread& owner, Slot result) {
  const std::vector<Frame> frames = newestTwoFrames(owner);
  if (frames.empty()) return EndRefusal::kNoFrames;
  EarlyEnd end{EarlyEnd::Step::kReturn, frameCount(owner), {result}};
  if (frames[0].method->result == BasicType::kReference) end.references.push_back(0);
  return request(owner, frames, std::move(end));
}

EndRefusal popFrame(Thread& owner) {
  const std::vector<Frame> frames = newestTwoFrames(owner);
  if (frames.size() < 2) return EndRefusal::kNoFrames;
  if (!isCalledByInstruction(*frames[0].method, frames[1])) return EndRefusal::kOpaqueFrame;
  return request(owner, frames, {EarlyEnd::Step::kPop, frameCount(owner)});
}

}  // namespace breve
