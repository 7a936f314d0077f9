#include "jit/deopt/frozen_frames.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "jit/code/calling_convention.h"
#include "jit/deopt/compiled_frames.h"
#include "jit/deopt/interventions.h"
#include "vm/base/arena.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/loader.h"
#include "vm/continuations/frozen_stack.h"
#include "vm/heap/global_roots.h"
#include "vm/threads/thread.h"

namespace breve::jit {
namespace {

constexpr uint32_t kLinkSlots = sizeof(ExitFrame) / sizeof(Slot);

// The slots begin with the callee's part: the registers that a stub has saved, if it is one that
// keeps them all, and its ExitFrame.
struct CompiledPoint : SuspensionPoint {
  const CompiledMethod* code;
  const std::byte* returnAddress;
  uint32_t savedSlots;
  Kind awaited;

  ExitFrame* link(Slot* slots) const {
    auto* callee = reinterpret_cast<ExitFrame*>(slots + savedSlots);
    *callee = {reinterpret_cast<ExitFrame*>(slots + slotCount), returnAddress};
    return callee;
  }
};

const CompiledPoint& asCompiled(const SuspensionPoint& point) {
  assert(point.isCompiled());
  return static_cast<const CompiledPoint&>(point);
}

constinit const void* resumeAfterCall = nullptr;
constinit const void* resumeWithRegisters = nullptr;

// Works on a copy, since a visit of the roots may write.
void sortSlots(CompiledPoint& point, const Slot* slots, Arena& arena) {
  std::vector<Slot> copy(slots, slots + point.slotCount);
  const CompiledFrame frame(point.link(copy.data()));
  std::vector<uint32_t> references;
  frame.visitRoots(
      [&](Object*& root) { references.push_back(reinterpret_cast<Slot*>(&root) - copy.data()); });
  if (frame.code.optimized == nullptr) {
    for (const Root root : frame.code.rootsOf(frame.site)) {
      if (root.reg == Register::kNone || root.slot == Root::kNoSlot) continue;
      references.push_back(reinterpret_cast<Slot*>(&savedRegister(frame.callee, root.reg)) -
                           copy.data());
    }
  }
  std::ranges::sort(references);

  const uint32_t end = point.slotCount - (frame.code.optimized == nullptr ? 0 : kFirstValueSlot);
  std::vector<uint32_t> others;
  for (uint32_t slot = 0; slot < end; ++slot) {
    const bool isLink = slot >= point.savedSlots && slot < point.savedSlots + kLinkSlots;
    if (!isLink && !std::ranges::binary_search(references, slot)) others.push_back(slot);
  }
  point.references = arena.copy<uint32_t>(references);
  point.wide = arena.copy<uint32_t>(others);
}

void makeAnchor(CompiledPoint& point, Arena& arena) {
  std::vector<Near<const Class>> classes;
  if (!isPermanent(point.method->source())) classes.emplace_back(&point.method->source());
  if (const OptimizedCode* optimized = point.code->optimized)
    classes.insert(classes.end(), optimized->classes.begin(), optimized->classes.end());
  point.anchoredClasses = arena.copy<Near<const Class>>(classes);
  point.codeAnchor = newGlobalRoot(nullptr, Strength::kWeak);
}

// Threads that race may add a point twice, which does no harm.
const CompiledPoint& addPoint(CompiledMethod& code, ExitFrame* callee, Standing standing) {
  const CompiledFrame frame(callee);
  const bool isInCall = standing == Standing::kInCall;
  Arena& arena = code.ownArena != nullptr ? *code.ownArena : *code.method->source().arena;
  CompiledPoint& point = *arena.make<CompiledPoint>();
  point.method = code.method;
  point.code = &code;
  point.returnAddress = trueReturnAddress(callee);
  point.savedSlots = isInCall ? 0 : stubFrameSize(Preserve::kAllRegisters) / sizeof(Slot);
  point.slotCount = point.savedSlots + kLinkSlots + (code.frame.size / sizeof(Slot));
  point.awaited = isInCall ? frame.method().body->siteAt(frame.bci()).result : Kind::kVoid;
  point.hasAnchor = true;

  const std::scoped_lock lock(suspensionPointsMutex);
  sortSlots(point, reinterpret_cast<Slot*>(callee) - point.savedSlots, arena);
  point.next = code.suspensionPoints.acquire();
  if (point.next == nullptr) {
    makeAnchor(point, arena);
  } else {
    point.anchoredClasses = point.next->anchoredClasses;
    point.codeAnchor = point.next->codeAnchor;
  }
  code.suspensionPoints.release(&point);
  return point;
}

// Null for a native method's frame.
const CompiledPoint* pointOfCaller(ExitFrame* callee, Standing standing) {
  const std::byte* returnAddress = trueReturnAddress(callee);
  CompiledMethod& code = *compiledMethodAt(returnAddress);
  for (const SuspensionPoint* point = code.suspensionPoints.acquire(); point != nullptr;
       point = point->next) {
    if (asCompiled(*point).returnAddress == returnAddress) return &asCompiled(*point);
  }
  return code.method->flags.isNative() ? nullptr : &addPoint(code, callee, standing);
}

}  // namespace

void generateResumingStubs() {
  resumeAfterCall = resumingStub(Resumption::fill, Preserve::kNothing);
  resumeWithRegisters = resumingStub(Resumption::fill, Preserve::kAllRegisters);
}

bool gatherCompiledFrames(ExitFrame*& exit, Standing newest, FrameBatch& batch) {
  const NoSafepoint noSafepoint;
  if (newest == Standing::kInNativeMethod) {
    exit = exit->caller;
    newest = Standing::kInCall;
  }
  for (; !returnsToEntry(*exit); exit = exit->caller) {
    const CompiledPoint* point = pointOfCaller(exit, std::exchange(newest, Standing::kInCall));
    if (point == nullptr) return false;
    const Slot* slots = reinterpret_cast<Slot*>(exit) - point->savedSlots;
    assert(slots + point->slotCount == reinterpret_cast<Slot*>(exit->caller));
    batch.add(*point, slots);
  }
  exit = exitBeforeEntry(exit->caller);
  return true;
}

bool visitFrozenFrame(const SuspensionPoint& point, Slot* slots, FrameVisitor visit,
                      FrameDetail detail) {
  return CompiledFrame(asCompiled(point).link(slots)).visitMethods(visit, detail);
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the stub reads no other argument
Resumption::Resumption(const SuspensionPoint& point, Object* chunk, Slot result)
    : point_(point), chunk_(chunk), result_(result) {
  arguments_.general[0] = reinterpret_cast<uint64_t>(this);
  arguments_.general[1] = point.slotCount * sizeof(Slot);
  arguments_.stackCount = 0;
}

const void* Resumption::code() const {
  return asCompiled(point_).savedSlots == 0 ? resumeAfterCall : resumeWithRegisters;
}

uint64_t Resumption::fill(void* resumption, Slot* slots) noexcept {
  const auto& self = *static_cast<const Resumption*>(resumption);
  const CompiledPoint& point = asCompiled(self.point_);
  popFrozenFrame(self.chunk_, slots);
  ExitFrame* callee = point.link(slots);
  // Invalidation reaches only the frames that are on a stack.
  if (point.code->optimized != nullptr && point.code->optimized->invalidity)
    CompiledFrame(callee).deoptimizeOnReturn();
  if (agentsHaveIntervened.load(std::memory_order_relaxed))
    leaveIfAsked(*Thread::current(), CompiledFrame(callee));
  return registerBits(point.awaited, self.result_);
}

}  // namespace breve::jit
