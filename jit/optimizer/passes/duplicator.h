// Gives an edge a copy of the blocks that it leads to, so that what is known on that edge holds in
// the copy. Jump threading and loop unswitching are both this step, followed by `simplify`.
#pragma once

#include <unordered_map>
#include <vector>

#include "jit/optimizer/ir/graph.h"

namespace breve::jit {

class Duplicator {
 public:
  explicit Duplicator(Graph& graph) : graph_(graph) {}

  // What is or may become an allocation cannot be copied, as KnownMemory takes its id for its place
  // in time.
  static bool canCopy(const Node& node) {
    return !node.has(kAllocates) && !node.is<op::Escape>() && !node.is<op::Try>();
  }

  // Moves each of the edges from `sources` to a copy of its own of `region`. Only the first of
  // those blocks is entered from outside, and keeps at least one edge. Each edge out of the region
  // starts at a branch or a switch. No block may be in two regions.
  void copy(std::vector<BasicBlock*> region, std::span<BasicBlock* const> sources);

  // Adds phis where the copies of a value meet, and orders the graph. False if nothing was copied.
  bool finish();

 private:
  // Which region a block is in, from 1, and which copy of it. The original is copy 0.
  struct Version {
    uint32_t region = 0;
    uint32_t copy = 0;
  };

  Version& versionOf(const BasicBlock& block);
  void addEdgeBlocks(std::vector<BasicBlock*>& region);
  void copyOnce(std::span<BasicBlock* const> region, BasicBlock& source, Version version);

  bool isCopied(const Node* value) const {
    return value != nullptr && value->id < copies_.size() && !copies_[value->id].empty();
  }
  // The copy of a value, or the phi of several, that reaches the end of the block.
  Node* valueIn(Node* value, BasicBlock* block);
  void repair(BasicBlock& block);
  std::span<Node*> repaired(std::span<Node*> values, BasicBlock& block);
  FrameState* repaired(FrameState* state, BasicBlock& block);
  VirtualObject* repaired(VirtualObject* object, BasicBlock& block);

  Graph& graph_;
  uint32_t regions_ = 0;
  uint32_t firstCopied_ = UINT32_MAX;           // a block's index
  std::vector<Version> versions_;               // by a block's index
  std::vector<std::vector<Node*>> copies_;      // by the original's id, and then by copy
  std::unordered_map<uint64_t, Node*> merged_;  // by the value's id and the block's index
  StateVisitor untouched_;                      // marks the frames that hold no copied value
  std::unordered_map<const FrameState*, FrameState*> statesInBlock_;
};

}  // namespace breve::jit
