// The order in which a graph's blocks are emitted.
#pragma once

#include <vector>

#include "jit/optimizer/backend/allocation.h"

namespace breve::jit {

class BlockLayout {
 public:
  BlockLayout(const Graph& graph, const Schedule& schedule);

  // The usual blocks, and then the rare ones. Blocks that would only jump are left out.
  const std::vector<const BasicBlock*>& blocks() const { return blocks_; }
  // Whether the block at that position is where a usual loop begins in memory.
  bool startsHotLoop(size_t position) const;
  // Where a jump to the block really goes.
  const BasicBlock* destinationOf(const BasicBlock* block) const;
  // Whether the block ends in a jump to so little code that a copy of that should follow instead.
  bool isWorthCopying(const BasicBlock& from) const;

 private:
  bool onlyJumps(const BasicBlock& block) const;
  void rotate(const Loop& loop);

  const Schedule& schedule_;
  std::vector<const BasicBlock*> blocks_;
  std::vector<uint32_t> distances_;  // from the usual code, by the block's index
};

// The CPU fetches from one cache line in a cycle, so a small loop that crosses into another can
// take half as long again.
inline bool runsLong(const Loop& loop) {
  constexpr float kLeastIterations = 12;
  return loop.header->frequency >= kLeastIterations * loop.preheader().frequency;
}

}  // namespace breve::jit
