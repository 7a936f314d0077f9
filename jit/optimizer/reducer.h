// Adds nodes to a block, unless what is known there makes them needless: constant folding, value
// numbering, load elimination and the removal of checks are all this one step. The builder uses it
// as it goes, so that inlining sees its results, and `simplify` runs the graph through it again.
//
// Blocks must come after their dominators.
#pragma once

#include <optional>

#include "jit/optimizer/inquiry.h"
#include "jit/optimizer/known_memory.h"

namespace breve::jit {

// A test of a node that is known to hold in a block and in those that it dominates.
struct Fact {
  const BasicBlock* block;
  Test test;
  const Node* other;  // for a comparison
  Fact* next;
};

class Reducer {
 public:
  Reducer(Graph& graph, Inquiry& inquiry) : graph_(graph), inquiry_(inquiry) {}

  // The node, now at the end of `block`; or what stands for it; or null if it need not run.
  Node* add(Node* node);

  // The outcome, if it is known. Also puts the predicate, or the node's, in its simplest form.
  std::optional<bool> decide(Predicate& predicate);
  std::optional<bool> decide(Node& tester);
  // The predicate holds from here on.
  void assume(const Predicate& predicate);

  // What is known at the start of a merge, which has its phis. See KnownMemory::merge.
  KnownMemory mergeMemory(BasicBlock& merge, std::span<const KnownMemory* const> incoming);
  // At a loop's header, where the back edges are not known yet.
  void forgetForLoop();
  // Whether nothing but its own loads and stores has used this allocation so far.
  bool isUnescaped(const Node& node) const { return std::ranges::count(unescaped_, &node) != 0; }

  Type typeOf(const Node& node) const;
  Range rangeOf(const Node& node, int depth = 0) const;

  BasicBlock* block = nullptr;
  KnownMemory memory;

 private:
  // As BasicBlock::dominates, in constant time.
  bool isDominatedBy(const BasicBlock& other) const {
    if (dominators_.empty() || dominators_.back() != block) listDominators();
    return other.depth < dominators_.size() && dominators_[other.depth] == &other;
  }
  void listDominators() const;

  template <typename Visitor>
  void forEachFact(const Node& node, Visitor visit) const;
  void addFact(Node& node, Test test, const Node* other);
  std::optional<bool> decideType(Predicate& predicate) const;
  std::optional<bool> decideReferences(const Node& left, const Node& right) const;
  std::optional<bool> decideIntegers(const Predicate& comparison) const;
  Range structuralRange(const Node& node, int depth) const;

  // folding.cpp. Each gives a simpler node with the same value, or null.
  Node* fold(Node& node);
  template <typename Op>
  Node* fold(const Op& /*operation*/, Node& /*node*/) {
    return nullptr;
  }
  Node* fold(const op::Binary& binary, Node& node);
  Node* fold(const op::Unary& unary, Node& node);
  Node* fold(const op::Convert& convert, Node& node);
  Node* fold(const op::Narrow& narrow, Node& node);
  Node* fold(const op::MoveBits& move, Node& node);
  Node* fold(const op::TestValue& test, Node& node);
  Node* fold(const op::ArrayLength& length, Node& node);
  Node* fold(const op::ClassOf& classOf, Node& node);
  Node* fold(const op::MirroredClass& mirrored, Node& node);
  Node* fold(const op::MirrorOf& mirrorOf, Node& node);
  Node* fold(const op::ComponentOf& componentOf, Node& node);
  Node* fold(const op::ClassByte& byte, Node& node);
  Node* foldToInt(const Node& convert, Node* wide);
  Node* foldMask(Node& node, int64_t mask);
  Node* foldWithConstant(Node& node, int64_t constant);
  Node* binary(const Node& like, BinaryOperation operation, Node* left, int64_t right);

  void noteEscapes(const Node& user);
  void noteEffects(const Node& node);
  Node* number(Node* node);
  void foldIndex(Node& access);
  void narrowAliasing(Node& store) const;
  Node* addLoad(Node* load);
  Node* addStore(Node* store);
  void rememberZeroes(Node* allocation);

  Graph& graph_;
  Inquiry& inquiry_;
  std::vector<const Node*> unescaped_;                 // the newest few
  mutable std::vector<const BasicBlock*> dominators_;  // of a recent `block`, by depth
  std::array<Node*, 512> equivalents_{};
};

template <typename Visitor>
void Reducer::forEachFact(const Node& node, Visitor visit) const {
  int budget = 16;  // keeps a question constant in time
  for (const Fact* fact = node.facts; fact != nullptr && budget-- > 0; fact = fact->next) {
    if (isDominatedBy(*fact->block)) visit(*fact);
  }
}

}  // namespace breve::jit
