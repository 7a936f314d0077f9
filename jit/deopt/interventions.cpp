#include "jit/deopt/interventions.h"

#include <algorithm>
#include <mutex>
#include <ranges>
#include <unordered_map>

#include "jit/code/code_cache.h"
#include "vm/base/mutex.h"
#include "vm/heap/global_roots.h"
#include "vm/threads/thread.h"

namespace breve::jit {
namespace {

constinit Mutex<LockRank::kFrameEdits> editsMutex;
constinit std::atomic<size_t> editedFrames = 0;

// By frame pointer.
auto& allEdits() {
  editsMutex.assertHeld();
  static auto& edits = *new std::unordered_map<const ExitFrame*, std::unique_ptr<FrameEdits>>;
  return edits;
}

FrameEdits* findEdits(const ExitFrame* frame) {
  if (editedFrames == 0) return nullptr;
  const std::scoped_lock lock(editsMutex);
  const auto found = allEdits().find(frame);
  return found == allEdits().end() ? nullptr : found->second.get();
}

FrameEdits& editsOf(Thread& owner, const CompiledFrame& frame) {
  if (FrameEdits* known = findEdits(frame.callee->caller)) return *known;
  {
    const std::scoped_lock lock(editsMutex);
    allEdits().emplace(frame.callee->caller, std::make_unique<FrameEdits>());
  }
  ++editedFrames;
  ++owner.pins;  // a frozen frame would come back at another address
  agentsHaveIntervened = true;
  leaveIfAsked(owner, frame);
  return *findEdits(frame.callee->caller);
}

Slot valueOf(const FrameEdits::Local& local) {
  return local.object.place() != nullptr ? Slot::of(local.object.get()) : local.value;
}

Slot readOptimized(const CompiledFrame& frame, const CompiledLocal& local,
                   const FrameEdits* edits) {
  FrameReader reader(frame);
  if (edits != nullptr && edits->objects) reader.show(*edits->objects);
  const std::vector<FrameImage> images = reader.images();
  return images[images.size() - 1 - local.inlinedDepth].slots[local.slot];
}

}  // namespace

FrameEdits::~FrameEdits() {
  for (const Local& local : locals) {
    if (local.object.place() != nullptr) freeGlobalRoot(local.object);
  }
}

void FrameEdits::applyTo(std::vector<FrameImage>& images) const {
  for (const Local& local : locals)
    images[images.size() - 1 - local.inlinedDepth].slots[local.slot] = valueOf(local);
}

std::unique_ptr<FrameEdits> takeEdits(Thread& thread, const ExitFrame* frame) {
  if (findEdits(frame) == nullptr) return nullptr;
  --editedFrames;
  --thread.pins;
  const std::scoped_lock lock(editsMutex);
  return std::move(allEdits().extract(frame).mapped());
}

bool isAskedToLeave(const Thread& thread, const CompiledFrame& frame) {
  const CompiledMethod& code = frame.code;
  const bool isInvalid =
      code.optimized != nullptr ? code.optimized->invalidity == DeoptCause::kAgent : code.isStale;
  return code.method->kind == MethodKind::kBytecode &&
         (isInvalid || thread.isObserved() || findEdits(frame.callee->caller) != nullptr);
}

void leaveIfAsked(Thread& thread, const CompiledFrame& frame) {
  if (!mustBeInterpreted(thread, frame)) return;
  if (frame.code.optimized != nullptr || frame.site.kind == SiteKind::kCall) {
    frame.deoptimizeOnReturn();
  } else {
    thread.stackLimit = ThreadState::kPollRequested;
  }
}

void attendToNewestFrames(Thread& thread) {
  ExitFrame* callee = thread.compiledExit;
  // A frame that has been finished returns to a stub.
  for (int i = 0; i < 2 && compiledMethodAt(trueReturnAddress(callee)) != nullptr; ++i) {
    leaveIfAsked(thread, CompiledFrame(callee));
    callee = callee->caller;
  }
}

void interpretFrames(Thread& thread) {
  agentsHaveIntervened = true;
  forEachCompiledFrame(thread, [&](const CompiledFrame& frame) { leaveIfAsked(thread, frame); });
}

Slot readLocal(Thread& thread, const CompiledLocal& local) {
  const CompiledFrame frame(local.callee);
  const FrameEdits* edits = findEdits(frame.callee->caller);
  if (edits != nullptr) {
    for (const FrameEdits::Local& written : std::views::reverse(edits->locals)) {
      if (written.inlinedDepth == local.inlinedDepth && written.slot == local.slot)
        return valueOf(written);
    }
  }
  if (frame.code.optimized == nullptr) {
    return local.slot < frame.code.frame.operandSlot(0)
               ? frame.slots()[local.slot]
               : frame.templateImage(true).slots[local.slot];
  }
  const Slot value = readOptimized(frame, local, edits);
  if (!local.isReference || value.as<Object*>() != nullptr ||
      (edits != nullptr && edits->objects) || !FrameReader(frame).hasRemovedObjects())
    return value;
  RestoredObjects objects = FrameReader(frame).restoreObjects(thread);
  FrameEdits& kept = editsOf(local.owner, frame);
  if (!kept.objects) kept.objects = std::move(objects);
  return readOptimized(frame, local, &kept);
}

bool writeLocal(const CompiledLocal& local, Slot value) {
  const CompiledFrame frame(local.callee);
  if (frame.code.optimized == nullptr && frame.site.kind != SiteKind::kPrologue &&
      isBetween(frame.instruction().opcode(), Opcode::kIreturn, Opcode::kReturn))
    return false;
  const Handle object = local.isReference ? newGlobalRoot(value.as<Object*>()) : Handle();
  editsOf(local.owner, frame).locals.push_back({local.inlinedDepth, local.slot, value, object});
  return true;
}

}  // namespace breve::jit
