// What the passes on loops share.
#pragma once

#include <optional>
#include <vector>

#include "jit/optimizer/ir/graph.h"

namespace breve::jit {

// Adds nodes at the end of a loop's preheader.
class Preheader {
 public:
  Preheader(Graph& graph, const Loop& loop);

  // Whether a guard with this cause may be put here, as none has failed here before.
  bool mayGuard(DeoptCause cause) const;
  void adopt(Node* node);
  void adoptGuard(Node* guard, DeoptCause cause);
  template <typename Op>
  Node* add(const Op& operation, Inputs inputs) {
    Node* node = graph_.newNode(operation, inputs, entry_.origin());
    adopt(node);
    return node;
  }
  void guard(Condition condition, Node* left, Node* right, DeoptCause cause);

 private:
  Graph& graph_;
  BasicBlock& block_;
  const Node& entry_;
};

// `for (index = start; index < limit; index += step)`, or with <=, or downwards.
struct CountedLoop {
  Node* index;
  int64_t step;
  Node* limit;
  bool includesLimit;
  Node* test;  // a branch out of the loop, or a guard if the loop has never ended

  Node* start() const { return index->inputs[0]; }
  bool mayOverflow() const { return includesLimit || (step != 1 && step != -1); }
  // Whether the test has passed in this iteration wherever `node` runs.
  bool hasPassedAt(const Node& node) const;
};

// The loop goes on only while `index`, to which each iteration adds `stride`, stays on one side of
// `limit`.
struct LimitTest {
  Node* index;
  Node* stride;
  Node* limit;
  bool isBelowLimit;
  bool includesLimit;
};

std::optional<LimitTest> asLimitTest(const Loop& loop, const Node& test, Kind kind = Kind::kInt);

// Zero unless every back edge adds the same constant to the phi, which is an int.
int64_t stepOf(const Node& phi, const Loop& loop);

std::vector<CountedLoop> findCounters(const Loop& loop, Kind kind = Kind::kInt);

bool runsInEveryIteration(const Loop& loop, const BasicBlock& block);

}  // namespace breve::jit
