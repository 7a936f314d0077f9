#include "jit/optimizer/backend/block_layout.h"

namespace breve::jit {
namespace {

// A block that runs less often than this, beside the one that leads to it, is moved far away.
constexpr float kColdShare = 0.02F;
constexpr uint32_t kColdDistance = 4;
// The rarer way of a branch is moved a little, where that spares the other a jump.
constexpr float kRareShareOfBranch = 0.3F;

// A jump is replaced with a copy of the blocks that it leads to, if they hold no more nodes.
constexpr size_t kMostCopiedNodes = 6;
// That is done where it runs this often, for each run of the method or of its loop.
constexpr float kLeastShareForCopy = 0.1F;

// The same for the start of a loop around a switch, as in an interpreter. Each case that ends in a
// copy of it saves a jump, and gives the CPU a place of its own to predict the next.
constexpr size_t kMostCopiedNodesOfSwitch = 12;
constexpr float kLeastShareForCopyOfSwitch = 0.01F;

bool endsAbruptly(const BasicBlock& block) {
  return block.terminator().is<op::Deoptimize>() || block.terminator().is<op::Unreachable>();
}

// How much further from the usual code the edge leads.
uint32_t distanceOf(const BasicBlock& from, const BasicBlock& to) {
  if (from.loop != nullptr && !from.loop->contains(to) && !endsAbruptly(to)) return 0;
  if (to.frequency < kColdShare * from.frequency) return kColdDistance;
  return from.terminator().is<op::Branch>() && to.frequency < kRareShareOfBranch * from.frequency
             ? 1
             : 0;
}

}  // namespace

BlockLayout::BlockLayout(const Graph& graph, const Schedule& schedule)
    : schedule_(schedule), distances_(graph.blocks.size(), UINT32_MAX) {
  distances_[0] = 0;
  for (const BasicBlock* block : graph.blocks) {
    uint32_t& distance = distances_[block->index];
    for (const BasicBlock* from : block->predecessors) {
      if (from->index < block->index)
        distance = std::min(distance, distances_[from->index] + distanceOf(*from, *block));
    }
    if (!onlyJumps(*block)) blocks_.push_back(block);
  }
  std::ranges::sort(blocks_, {}, [&](const BasicBlock* block) {
    return std::pair(distances_[block->index], block->index);
  });
  for (const Loop* loop : graph.loops) rotate(*loop);
}

bool BlockLayout::isWorthCopying(const BasicBlock& from) const {
  const float share =
      from.frequency / std::max(from.loop == nullptr ? 1 : from.loop->header->frequency, 1.0F);
  if (share < kLeastShareForCopyOfSwitch) return false;
  size_t nodes = 0;
  bool hasGuards = false;
  const BasicBlock* block = &from;
  while (block->terminator().is<op::Goto>()) {
    block = destinationOf(block->successors[0]);
    const MoveRange moves = schedule_.placements[block->terminator().id].before;
    nodes += block->nodes.size() + moves.end - moves.start;
    if (nodes > kMostCopiedNodesOfSwitch) return false;
    for (const Node* node : block->nodes) {
      if (node->has(kSafepoint | kClobbersRegisters) && !node->is<op::Poll>()) return false;
      hasGuards |= node->has(kDeoptimizes);
    }
  }
  if (block->terminator().is<op::Switch>()) return nodes != 0 && block->isLoopHeader();
  if (share < kLeastShareForCopy || nodes > kMostCopiedNodes || hasGuards) return false;
  // The copy of a branch is followed by a jump, which must be rare for anything to be gained.
  const auto isUsual = [&](const BasicBlock* next) {
    return next->frequency >= kRareShareOfBranch * block->frequency;
  };
  return nodes != 0 && std::ranges::count_if(block->successors, isUsual) < 2;
}

bool BlockLayout::startsHotLoop(size_t position) const {
  const Loop* loop = blocks_[position]->loop;
  return position != 0 && distances_[blocks_[position]->index] < kColdDistance && loop != nullptr &&
         !loop->contains(*blocks_[position - 1]) &&
         std::none_of(
             blocks_.begin(), blocks_.begin() + static_cast<ptrdiff_t>(position),
             [&](const BasicBlock* earlier) { return earlier == loop->header; });
}

const BasicBlock* BlockLayout::destinationOf(const BasicBlock* block) const {
  while (onlyJumps(*block)) block = block->successors[0];
  return block;
}

bool BlockLayout::onlyJumps(const BasicBlock& block) const {
  const Placement& jump = schedule_.placements[block.terminator().id];
  return block.index != 0 && block.nodes.size() == 1 && block.terminator().is<op::Goto>() &&
         jump.before.start == jump.before.end && jump.expanded.isEmpty() && !block.isLoopHeader();
}

// With its test at the bottom, an iteration takes one branch and not two.
void BlockLayout::rotate(const Loop& loop) {
  const auto isInside = [&](const BasicBlock* block) { return loop.contains(*block); };
  const auto header = std::ranges::find(blocks_, loop.header);
  const auto end = std::find_if_not(header, blocks_.end(), isInside);
  if (end - header < 2 || !loop.header->terminator().is<op::Branch>() ||
      std::ranges::all_of(loop.header->successors, isInside))
    return;
  const BasicBlock& last = *end[-1];
  if (last.successors.size() == 1 && destinationOf(last.successors[0]) == loop.header)
    std::rotate(header, header + 1, end);
}

}  // namespace breve::jit
