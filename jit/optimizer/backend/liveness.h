// Where each value is live and where it is wanted in a register, over positions that number the
// nodes in block order. A node reads its inputs at its position; a call's state is needed one
// later.
#pragma once

#include <bit>
#include <vector>

#include "jit/optimizer/ir/graph.h"

namespace breve::jit {

// A set of nodes, by id.
class ValueSet {
 public:
  explicit ValueSet(size_t capacity = 0) : words_((capacity + 63) / 64) {}

  bool has(const Node& value) const { return (words_[value.id / 64] >> value.id % 64 & 1) != 0; }
  void add(const Node& value) { words_[value.id / 64] |= uint64_t{1} << value.id % 64; }
  void remove(const Node& value) { words_[value.id / 64] &= ~(uint64_t{1} << value.id % 64); }
  void addAll(const ValueSet& other) {
    std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or{});
  }
  void keepOnly(const ValueSet& other) {
    std::ranges::transform(words_, other.words_, words_.begin(), std::bit_and{});
  }

  template <typename Visitor>
  void forEach(Visitor visit) const {
    for (size_t i = 0; i < words_.size(); ++i) {
      for (uint64_t word = words_[i]; word != 0; word &= word - 1)
        visit(static_cast<uint32_t>(i * 64 + std::countr_zero(word)));
    }
  }

 private:
  std::vector<uint64_t> words_;
};

// Whether a value needs a register or a slot at all.
inline bool needsPlace(const Node& value) {
  return !value.isFloating() && !value.is<op::RemovedObject>();
}

class Liveness {
 public:
  struct Use {
    uint32_t position;
    float frequency;
  };

  // Gives the placed nodes new, dense ids.
  explicit Liveness(Graph& graph);

  size_t valueCount() const { return values_.size(); }
  Node& value(uint32_t id) const { return *values_[id]; }
  uint32_t startOf(const BasicBlock& block) const { return starts_[block.index]; }
  // Beyond every position in the block.
  uint32_t endOf(const BasicBlock& block) const { return starts_[block.index + 1] - 1; }
  uint32_t endOf(const Loop& loop) const { return starts_[loop.end] - 1; }
  static uint32_t positionOf(const Node& node) { return 2 * node.id + 2 * node.block->index + 1; }
  static uint32_t statePositionOf(const Node& node) {
    return positionOf(node) + (node.has(kSafepoint) ? 1 : 0);
  }

  // Without the block's own phis.
  const ValueSet& liveIn(const BasicBlock& block) const { return liveIn_[block.index]; }
  ValueSet liveOut(const BasicBlock& block) const;
  uint32_t lastPosition(const Node& value) const { return last_[value.id]; }
  // In order. An argument of a call and an input of a phi can come from a slot as well.
  std::span<const Use> registerUses(const Node& value) const {
    return {uses_.data() + firstUse_[value.id], uses_.data() + firstUse_[value.id + 1]};
  }

 private:
  void findLiveValues(const Graph& graph);
  void findUses(const Graph& graph);

  std::vector<Node*> values_;
  std::vector<uint32_t> starts_;
  std::vector<ValueSet> liveIn_;
  std::vector<uint32_t> last_;
  std::vector<uint32_t> firstUse_;
  std::vector<Use> uses_;
};

}  // namespace breve::jit
