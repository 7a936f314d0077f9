// Basic blocks, the edges between them, and the entries for handlers and on-stack replacement.
#include <fmt/core.h>

#include <algorithm>

#include "jit/code/calling_convention.h"
#include "jit/template/loop_registers.h"
#include "jit/template/templates.h"
#include "vm/methods/tuning.h"

namespace breve::jit {

void Templates::compileBlocks() {
  planMerges();
  for (const Block& block : flow_->blocks()) {
    if (!enterBlock(block)) continue;
    if (profile_ != nullptr) countBlock(block);
    blockEnd_ = block.end;
    for (uint32_t bci = block.start; bci < block.end; bci = nextBci_) {
      current_ = body_.instructionAt(bci);
      nextBci_ = current_.nextBci();
      fallsThrough_ = (current_.info().flags & kStops) == 0;
      code_.beginInstruction(bci);
      frame_.beginInstruction();
      instruction();
      if (fallsThrough_) pollForDebugger(nextBci_);
    }
  }
}

// Blocks are compiled in order, so only loop headers and handlers have edges that come later.
void Templates::planMerges() {
  merges_.resize(flow_->blocks().size());
  for (const Block& block : flow_->blocks()) {
    if (!block.isLoopHeader() && !block.isHandler) continue;
    const auto first = static_cast<uint32_t>(loopLocals_.size());
    if (block.isLoopHeader()) chooseLoopRegisters(body_, block, loopLocals_);
    mergeAt(block.start) = {code_.newLabel(), first,
                            static_cast<uint32_t>(loopLocals_.size()) - first, true};
  }
}

std::span<CachedLocal> Templates::localsOf(const Merge& merge) {
  return {(merge.isFixed ? loopLocals_ : mergeLocals_).data() + merge.firstLocal, merge.localCount};
}

// False if no edge leads here, as when a branch on a constant was folded.
bool Templates::enterBlock(const Block& block) {
  while (!openLoops_.empty() && openLoops_.back()->loopEnd <= block.start) {
    openLoops_.pop_back();
    frame_.prefer(openLoops_.empty() ? std::span<CachedLocal>()
                                     : localsOf(mergeAt(openLoops_.back()->start)));
  }
  Merge& merge = mergeAt(block.start);
  if (merge.label == Label::kNone) return fallsThrough_;
  frame_.beginInstruction();
  if (fallsThrough_) {
    frame_.flushOperands();
    loadLocals(merge, recordEdge(merge));
  }
  frame_.reset(flow_->stackAtStart(block), localsOf(merge));
  if (block.isLoopHeader()) {
    enterLoop(block);
  } else {
    code_.bind(merge.label);
  }
  return true;
}

void Templates::enterLoop(const Block& header) {
  const Merge& merge = mergeAt(header.start);
  openLoops_.push_back(&header);
  frame_.prefer(localsOf(merge));
  if (fallsThrough_) code_.alignLoop();
  code_.bind(merge.label);
  code_.beginInstruction(header.start);
  poll();
}

void Templates::countBlock(const Block& block) {
  const Counter& counter = profile_->block(static_cast<size_t>(flow_->indexAt(block.start)));
  const Address count =
      Address::near(code_.named(&counter, [&] { return fmt::format("runs of {}", block.start); }));
  code_.beginInstruction(block.start);
  code_.addToMemory(Kind::kInt, count, 1);
  if (!block.isLoopHeader()) return;
  const Label resume = code_.newLabel();
  code_.branch(Condition::kNoBitsShared, Kind::kInt, count, tuning::loopsBetweenChecks() - 1,
               slowPath("ask for the optimizer", {runtimeCalls().tierUp}, resume));
  code_.bind(resume);
  pollForDebugger(block.start);
}

// Returns a bit for each of the block's locals that this edge has yet to load.
uint64_t Templates::recordEdge(Merge& merge) {
  if (merge.label == Label::kNone) {
    merge.label = code_.newLabel();
    merge.firstLocal = static_cast<uint32_t>(mergeLocals_.size());
    frame_.appendCachedLocals(mergeLocals_);
    merge.localCount = static_cast<uint32_t>(mergeLocals_.size()) - merge.firstLocal;
    return 0;
  }
  const std::span<CachedLocal> locals = localsOf(merge);
  const auto isLacking = [&](const CachedLocal& local) { return !frame_.holds(local); };
  if (!merge.isFixed) {
    merge.localCount -= static_cast<uint32_t>(std::ranges::remove_if(locals, isLacking).size());
    return 0;
  }
  uint64_t lacking = 0;
  for (size_t i = 0; i < locals.size(); ++i) lacking |= uint64_t{isLacking(locals[i])} << i;
  return lacking;
}

void Templates::loadLocals(const Merge& merge, uint64_t which) {
  for (const CachedLocal& local : localsOf(merge)) {
    if ((which & 1) != 0)
      code_.load(frameTypeOf(local.kind), local.reg, layout_.addressOf(local.slot));
    which >>= 1;
  }
}

// For a conditional branch, whose operands are flushed.
Label Templates::edgeTo(uint32_t bci) {
  Merge& merge = mergeAt(bci);
  const uint64_t lacking = recordEdge(merge);
  if (lacking == 0) return merge.label;
  return code_.defer("load the loop's locals", [=, this] {
    loadLocals(merge, lacking);
    code_.jump(merge.label);
  });
}

void Templates::jumpTo(uint32_t bci) {
  frame_.flushOperands();
  Merge& merge = mergeAt(bci);
  loadLocals(merge, recordEdge(merge));
  code_.jump(merge.label);
  fallsThrough_ = false;
}

void Templates::emitLandings() {
  const auto [source, count, landing, slot] = std::tuple(
      kGeneralArguments[0], kGeneralArguments[1], kGeneralArguments[2], kGeneralArguments[3]);
  const auto land = [&](const Block& block) {
    const Merge& merge = mergeAt(block.start);
    loadLocals(merge, UINT64_MAX);
    code_.jump(merge.label);
  };
  for (const Block& block : flow_->blocks()) {
    if (block.isHandler) {
      code_.beginSection("catch an exception");
      handlers_.push_back({block.start, code_.offset()});

      code_.resumeFrame(layout_.size);
      emitTakeException(code_, slot);
      code_.store(BasicType::kLong, layout_.addressOf(layout_.operandSlot(0)), slot);
      land(block);
    }
    if (block.isLoopHeader()) {
      code_.beginSection("enter a loop from the interpreter");
      loops_.push_back({block.start, code_.offset()});
      land(block);
    }
  }
  if (loops_.empty()) return;

  code_.beginSection("copy an interpreted frame");
  loopPrologue_ = code_.offset();
  code_.enterFrame(layout_.size);
  const Label next = code_.newLabel();
  code_.bind(next);
  code_.binary(BinaryOperation::kSubtract, Kind::kInt, count, count, 1);
  code_.load(BasicType::kLong, slot, {source, 0, count, 3});
  code_.store(BasicType::kLong, {kFramePointer, layout_.addressOf(0).offset, count, 3}, slot);
  code_.branch(Condition::kNotEqual, Kind::kInt, count, 0, next);
  const Address handOver =
      layout_.addressOf(layout_.slots - 1);  // no loop starts with a full stack
  code_.store(BasicType::kLong, handOver, landing);
  code_.jump(handOver);
}

}  // namespace breve::jit
