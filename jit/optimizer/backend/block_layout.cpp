#include "jit/optimizer/backend/block_layout.h"

namespace breve::jit {
namespace {

// A block that runs less often than this, beside the one that leads to it, is moved out of the way.
constexpr float kColdShare = 0.02F;
// The same for one of two ways, where that spares the other a jump.
constexpr float kColdShareOfBranch = 0.15F;

bool endsAbruptly(const BasicBlock& block) {
  return block.terminator().is<op::Deoptimize>() || block.terminator().is<op::Unreachable>();
}

}  // namespace

BlockLayout::BlockLayout(const Graph& graph, const Schedule& schedule) : schedule_(schedule) {
  std::vector<bool> isCold(graph.blocks.size());
  std::vector<const BasicBlock*> cold;
  for (const BasicBlock* block : graph.blocks) {
    const auto usuallyLeadsHere = [&](const BasicBlock* from) {
      const bool leavesLoop =
          from->loop != nullptr && !from->loop->contains(*block) && !endsAbruptly(*block);
      const float least = from->terminator().is<op::Branch>() ? kColdShareOfBranch : kColdShare;
      return from->index < block->index && !isCold[from->index] &&
             (leavesLoop || block->frequency >= least * from->frequency);
    };
    isCold[block->index] =
        block->index != 0 && std::ranges::none_of(block->predecessors, usuallyLeadsHere);
    if (!onlyJumps(*block)) (isCold[block->index] ? cold : blocks_).push_back(block);
  }
  for (const Loop* loop : graph.loops) rotate(*loop);
  hotCount_ = blocks_.size();
  blocks_.insert(blocks_.end(), cold.begin(), cold.end());
}

bool BlockLayout::startsHotLoop(size_t position) const {
  const Loop* loop = blocks_[position]->loop;
  return position != 0 && position < hotCount_ && loop != nullptr &&
         !loop->contains(*blocks_[position - 1]);
}

const BasicBlock* BlockLayout::destinationOf(const BasicBlock* block) const {
  while (onlyJumps(*block)) block = block->successors[0];
  return block;
}

bool BlockLayout::onlyJumps(const BasicBlock& block) const {
  const MoveRange moves = schedule_.placements[block.terminator().id].before;
  return block.index != 0 && block.nodes.size() == 1 && block.terminator().is<op::Goto>() &&
         moves.start == moves.end && !block.isLoopHeader();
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
