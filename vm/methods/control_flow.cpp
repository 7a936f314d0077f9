#include "vm/methods/control_flow.h"

#include <algorithm>

#include "vm/methods/stack_shuffle.h"

namespace breve {
namespace {

struct FixedEffect {
  uint8_t popped = 0;
  Kind pushed = Kind::kVoid;
  bool varies = false;
};

constexpr auto kFixedEffects = [] {
  std::array<FixedEffect, kOpcodeTable.size()> effects;
  for (size_t i = 0; i < effects.size(); ++i) {
    const OpcodeInfo& info = kOpcodeTable[i];
    effects[i].varies = info.pops == "?" || info.pushes == "?";
    for (const char kind : info.pops) effects[i].popped += slotCount(kindOf(basicTypeOf(kind)));
    if (!info.pushes.empty()) effects[i].pushed = kindOf(info.pushes);
  }
  return effects;
}();

Kind* push(Kind* top, Kind kind) {
  if (kind != Kind::kVoid) *top++ = kind;
  if (slotCount(kind) == 2) *top++ = Kind::kVoid;
  return top;
}

}  // namespace

ControlFlow::ControlFlow(const ClassFile& file, const MethodBody& body, Stacks stacks)
    : file_(file), body_(body) {
  if (takeAsOneBlock()) return;
  findBlocks();
  findReachable(stacks);
}

// Most methods run straight to their end, and need no analysis.
bool ControlFlow::takeAsOneBlock() {
  if (body_.handlers.size != 0) return false;
  const uint32_t length = body_.bytecode.size;
  Instruction last = body_.instructionAt(0);
  for (; last.nextBci() < length; last = body_.instructionAt(last.nextBci())) {
    if ((last.info().flags & (kBranches | kStops)) != 0) return false;
  }
  if ((last.info().flags & kBranches) != 0 || last.isSwitch()) return false;
  indices_.assign(length + 1, 0);
  blocks_.push_back({.end = length, .last = last.bci(), .isReachable = true});
  return true;
}

void ControlFlow::findBlocks() {
  const uint32_t length = body_.bytecode.size;
  // Until the blocks are numbered, indices_ only marks where they and the instructions start.
  constexpr uint32_t kBlock = 1;
  constexpr uint32_t kInstruction = 2;
  indices_.assign(length + 1, 0);
  uint32_t count = 0;
  const auto mark = [&](uint32_t bci) {
    count += ~std::exchange(indices_[bci], indices_[bci] | kBlock) & kBlock;
  };
  mark(0);
  for (const ExceptionHandler& entry : body_.handlers.get()) {
    for (const uint32_t bci : {entry.start, entry.end, entry.handler}) mark(bci);
  }
  for (uint32_t bci = 0; bci < length;) {
    const Instruction instruction = body_.instructionAt(bci);
    indices_[bci] |= kInstruction;
    bci = instruction.nextBci();
    if ((instruction.info().flags & (kBranches | kStops)) == 0) continue;
    instruction.forEachTarget(mark);
    mark(bci);
  }
  blocks_.reserve(count);
  uint32_t last = 0;
  const auto endBlock = [&](uint32_t end) {
    blocks_.back().last = last;
    blocks_.back().end = end;
  };
  for (uint32_t bci = 0; bci < length; ++bci) {
    const uint32_t marks = indices_[bci];
    if ((marks & kBlock) != 0) {
      if (bci != 0) endBlock(bci);
      indices_[bci] = static_cast<uint32_t>(blocks_.size());
      blocks_.push_back({.start = bci});
    }
    last = marks != 0 ? bci : last;
  }
  endBlock(length);
}

void ControlFlow::findReachable(Stacks stacks) {
  std::vector<Kind> stack(body_.maxStack + 1);
  std::vector<uint32_t> waiting;
  waiting.reserve(blocks_.size());
  const auto reach = [&](uint32_t start, const Kind* top) -> Block& {
    Block& block = blocks_[indices_[start]];
    if (std::exchange(block.isReachable, true)) return block;
    block.stackStart = static_cast<uint32_t>(kinds_.size());
    block.stackDepth = static_cast<uint32_t>(top - stack.data());
    kinds_.insert(kinds_.end(), stack.begin(), stack.begin() + block.stackDepth);
    waiting.push_back(start);
    return block;
  };
  reach(0, stack.data());
  while (!waiting.empty()) {
    while (!waiting.empty()) {
      Block& block = blocks_[indices_[waiting.back()]];
      waiting.pop_back();
      const Kind* top =
          stacks == Stacks::kTracked ? simulate(block, block.end, stack.data()) : stack.data();
      const Instruction last = body_.instructionAt(block.last);
      last.forEachTarget([&](uint32_t start) {
        Block& target = reach(start, top);
        target.isBranchTarget = true;
        if (start <= block.last) target.loopEnd = std::max(target.loopEnd, block.end);
      });
      if ((last.info().flags & kStops) == 0) reach(block.end, top);
    }
    // A handler of unreachable code is itself unreachable, and an old verifier never checked it.
    stack[0] = Kind::kReference;
    for (const ExceptionHandler& entry : body_.handlers.get()) {
      if (blocks_[indices_[entry.handler]].isHandler || !coversReachableCode(entry)) continue;
      reach(entry.handler, stack.data() + 1).isHandler = true;
    }
  }
}

bool ControlFlow::coversReachableCode(const ExceptionHandler& entry) const {
  for (size_t i = indices_[entry.start]; i < blocks_.size() && blocks_[i].start < entry.end; ++i) {
    if (blocks_[i].isReachable) return true;
  }
  return false;
}

BlockIndex ControlFlow::indexContaining(uint32_t bci) const {
  const auto after = std::ranges::upper_bound(blocks_, bci, {}, &Block::start);
  return static_cast<BlockIndex>(after - blocks_.begin() - 1);
}

std::vector<Kind> ControlFlow::stackBefore(uint32_t bci) const {
  std::vector<Kind> stack(body_.maxStack + 1);
  stack.resize(simulate((*this)[indexContaining(bci)], bci, stack.data()) - stack.data());
  return stack;
}

Kind* ControlFlow::simulate(const Block& block, uint32_t end, Kind* bottom) const {
  Kind* top = std::ranges::copy(stackAtStart(block), bottom).out;
  for (uint32_t bci = block.start; bci < end;) {
    const Instruction instruction = body_.instructionAt(bci);
    const FixedEffect effect = kFixedEffects[static_cast<size_t>(instruction.opcode())];
    top = effect.varies ? simulate(instruction, top) : push(top - effect.popped, effect.pushed);
    bci = instruction.nextBci();
  }
  return top;
}

// For the instructions whose effect depends on their operands.
Kind* ControlFlow::simulate(const Instruction& instruction, Kind* top) const {
  using enum Opcode;
  const Opcode opcode = instruction.opcode();
  if (isShuffle(opcode)) return applyShuffle(shuffleOf(opcode), top);
  if (instruction.isInvoke()) {
    const CallSite& site = body_.siteAt(instruction.bci());
    return push(top - site.argumentSlots, site.result);
  }
  if (opcode == kMultianewarray) return push(top - instruction.u8(3), Kind::kReference);
  if (isBetween(opcode, kLdc, kLdc2W))
    return push(top, kindOfConstant(file_, instruction.poolIndex()));
  const Kind field = kindOf(file_.nameAndType(instruction.poolIndex()).descriptor);
  if (opcode == kGetfield || opcode == kPutfield) --top;
  return opcode == kGetfield || opcode == kGetstatic ? push(top, field) : top - slotCount(field);
}

}  // namespace breve
