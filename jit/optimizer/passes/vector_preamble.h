// The blocks before a loop's vectors. They count the iterations that are sure to pass every test,
// find the first addresses, and go straight to the loop itself if vectors would be wrong.
//
// No safepoint may come between taking an element's address here and its last use.
#pragma once

#include <map>

#include "jit/optimizer/passes/vector_translation.h"

namespace breve::jit {

class VectorPreamble {
 public:
  // Takes over the end of the loop's preheader. `compose` must append to `block`.
  VectorPreamble(Graph& graph, const VectorCandidate& candidate, VectorComposer& compose,
                 BasicBlock*& block)
      : graph_(graph), candidate_(candidate), compose_(compose), block_(block) {}

  // The number of iterations: a long, of at least `fewest`.
  Node* build(uint32_t lanes, int64_t fewest);

  Node* firstValueOf(Node& node);
  FirstAddress addressOf(const Node& access) const { return addresses_.at(&access); }
  // Blocks without a terminator, from which the loop must start as it did before.
  const std::vector<BasicBlock*>& bypasses() const { return bypasses_; }

  // Whether the loop's accesses are known to depend on each other too closely for that many lanes.
  static bool alwaysOverlaps(const VectorCandidate& candidate, uint32_t lanes);

 private:
  void require(const Predicate& predicate);
  Node* asUnsignedLong(Node* value);
  void limitBy(Node* room, int64_t stride);
  void limitBy(Node& counter, Condition stays, Node* limit);
  void passTest(const Predicate& stays);
  void findAddress(const Node& access);
  Node* wholeAddressOf(const Node& access);
  void requireApart(const Node& earlier, const Node& later, uint32_t lanes);

  Graph& graph_;
  const VectorCandidate& candidate_;
  VectorComposer& compose_;
  BasicBlock*& block_;
  std::map<const Node*, Node*> firstValues_;
  std::map<const Node*, FirstAddress> addresses_;
  std::vector<const Node*> accesses_;  // in order
  std::vector<BasicBlock*> bypasses_;
  Node* furtherIterations_ = nullptr;  // after the first
  Node* count_ = nullptr;
};

}  // namespace breve::jit
