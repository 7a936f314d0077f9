// A loop of the shape that can run in vectors: it has no inner loop, its only effects are stores of
// primitives to neighbouring places, and it is left only by tests of counters against steady
// values.
#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

#include "jit/optimizer/ir/graph.h"

namespace breve::jit {

class VectorCandidate {
 public:
  // Gives a verdict on an innermost loop that is none.
  static std::optional<VectorCandidate> of(Graph& graph, const Loop& loop);

  // Whether it is the same in every iteration, provided that the loop's stores miss what it reads.
  bool isSteady(const Node& node) const {
    return loop.isInvariant(node) || steady_.contains(&node);
  }
  // What each iteration adds to an int or a long, if that is a constant.
  std::optional<int64_t> strideOf(const Node& node, int depth = 0) const;
  // 1 or -1 if each iteration reaches the next or the previous element, and otherwise 0.
  int directionOf(const Node& access) const;
  bool isConditional(const BasicBlock& block) const;
  // Of a guard, or of a branch out of the loop: what holds while the loop goes on.
  std::optional<Predicate> conditionToStay(const Node& node) const;
  bool walks(const Node& node) const { return node.has(kReads | kWrites) && !isSteady(node); }

  const Loop& loop;
  std::vector<Node*> nodes;         // in order
  std::vector<Node*> accumulators;  // the header's phis that are no counters
  bool rises = false;               // some access does
  bool falls = false;

 private:
  explicit VectorCandidate(const Loop& itsLoop) : loop(itsLoop) {}

  bool becomesSteady(const Node& node) const;
  bool isBound(const Predicate& stays) const;
  bool admit(Node& node);

  std::unordered_set<const Node*> steady_;
};

}  // namespace breve::jit
