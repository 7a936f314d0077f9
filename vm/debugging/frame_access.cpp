#include "vm/debugging/frame_access.h"

#include <algorithm>

#include "vm/debugging/held_monitors.h"
#include "vm/execution/engine.h"
#include "vm/execution/interpreter_frame.h"
#include "vm/methods/assigned_locals.h"

namespace breve {
namespace {

std::vector<Kind> kindsOfArguments(const MethodBody& body) {
  std::vector<Kind> kinds;
  for (const Kind kind : body.parameters.get()) {
    kinds.push_back(kind);
    if (slotCount(kind) == 2) kinds.push_back(Kind::kVoid);
  }
  kinds.resize(body.maxLocals, Kind::kVoid);
  return kinds;
}

std::vector<Kind> kindsIn(const Frame& frame) {
  const Method& method = *frame.method;
  std::vector<Kind> kinds;
  std::vector<Kind> operands;
  if (method.kind == MethodKind::kBytecode) {
    const ControlFlow flow(method);
    kinds = kindsOfLocals(flow, frame.bci);
    operands = flow.stackBefore(frame.bci);
    operands.resize(std::min(operands.size(), frame.operands.size()));
  } else {
    kinds = kindsOfArguments(*method.body);
  }
  kinds.push_back(method.flags.isSynchronized() ? Kind::kReference : Kind::kVoid);
  kinds.insert(kinds.end(), operands.begin(), operands.end());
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
  if (!isCopy()) return;
  copy_.assign(frame.locals, frame.locals + lockSlot());
  copy_.push_back(Slot::of(frame.locked));
  copy_.insert(copy_.end(), frame.operands.begin(), frame.operands.end());
}

std::optional<FrameAccess> FrameAccess::find(Thread* owner, FunctionRef<void(FrameVisitor)> walk,
                                             size_t depth) {
  std::vector<FrameAccess> found = findSeveral(owner, walk, depth, 1);
  return found.empty() ? std::nullopt : std::optional(std::move(found[0]));
}

std::vector<FrameAccess> FrameAccess::findSeveral(Thread* owner,
                                                  FunctionRef<void(FrameVisitor)> walk,
                                                  size_t depth, size_t count) {
  std::vector<FrameAccess> found;
  const void* place = nullptr;
  uint32_t inlinedDepth = 0;
  size_t passed = 0;
  walk([&](const Frame& frame) {
    inlinedDepth = std::exchange(place, frame.place) == frame.place ? inlinedDepth + 1 : 0;
    if (passed++ >= depth) found.push_back({owner, frame, inlinedDepth});
    return found.size() < count;
  });
  return found;
}

uint32_t FrameAccess::lockSlot() const { return frame_.method->body->maxLocals; }

uint32_t FrameAccess::localCount() const {
  const MethodBody& body = *frame_.method->body;
  return body.hasStructuredLocking ? body.maxLocals : body.heldMonitorsLocal();
}

Kind FrameAccess::kindOf(uint32_t slot) const {
  return slot < localCount() ? kinds_[slot] : Kind::kVoid;
}

Slot FrameAccess::read(Thread& thread, uint32_t slot) const {
  if (isCopy()) return copy_[slot];
  if (frame_.tier != Tier::kInterpreter) {
    return engine->readLocal(thread, {*owner_, static_cast<ExitFrame*>(frame_.place), inlinedDepth_,
                                      slot, kinds_[slot] == Kind::kReference});
  }
  auto& frame = *static_cast<InterpreterFrame*>(frame_.place);
  if (slot == lockSlot()) return Slot::of(frame.locked);
  return slot < lockSlot() ? frame.locals[slot] : frame.operands()[slot - lockSlot() - 1];
}

std::vector<Object*> FrameAccess::monitors(Thread& thread) const {
  const auto objectIn = [&](uint32_t slot) {
    return kinds_[slot] == Kind::kReference ? read(thread, slot).as<Object*>() : nullptr;
  };
  // Only the first read of a removed object allocates, so the second round moves nothing.
  if (frame_.tier == Tier::kOptimizer) heldMonitors(method(), bci(), objectIn);
  return heldMonitors(method(), bci(), objectIn);
}

bool FrameAccess::write(uint32_t slot, Slot value) const {
  if (isCopy()) return false;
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
