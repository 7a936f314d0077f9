// The blocks of a method in SSA form. All of it lies in one pool, which is freed at once.
//
// An edge from a block with several successors leads to a block with one predecessor. The first
// predecessor of a loop header is its preheader, and the others are its back edges.
#pragma once

#include <algorithm>
#include <bitset>
#include <initializer_list>
#include <memory_resource>
#include <unordered_map>
#include <vector>

#include "jit/optimizer/ir/node.h"
#include "jit/optimizer/ir/verdicts.h"

namespace breve::jit {

template <typename T>
using List = std::pmr::vector<T>;

// The inputs of a new node, as a braced list or as any array.
struct Inputs : std::span<Node* const> {
  using span::span;
  Inputs() = default;
  Inputs(std::span<Node* const> nodes) : span(nodes) {}
  Inputs(std::initializer_list<Node*> nodes) : span(nodes.begin(), nodes.size()) {}
};

struct Loop;

struct BasicBlock {
  explicit BasicBlock(std::pmr::memory_resource* pool)
      : phis(pool), nodes(pool), predecessors(pool), successors(pool) {}

  List<Node*> phis;
  List<Node*> nodes;  // the last is the terminator
  List<BasicBlock*> predecessors;
  List<BasicBlock*> successors;
  float frequency = 1;   // for each run of the method
  uint32_t index = 0;    // in Graph::blocks
  Loop* loop = nullptr;  // the innermost

  BasicBlock* dominator = nullptr;
  BasicBlock* farDominator = nullptr;  // an ancestor, by which any other is a few steps away
  uint32_t depth = 0;

  Node& terminator() const { return *nodes.back(); }
  bool isLoopHeader() const;
  bool dominates(const BasicBlock& other) const {
    const BasicBlock* block = &other;
    while (block->depth > depth)
      block = block->farDominator->depth >= depth ? block->farDominator : block->dominator;
    return block == this;
  }
  // From those predecessors whose own dominators are set, which are all but the back edges.
  void findDominator(size_t forwardEdges);
  size_t positionOf(const BasicBlock& predecessor) const {
    return std::ranges::find(predecessors, &predecessor) - predecessors.begin();
  }
  void removePredecessor(const BasicBlock& predecessor);
};

// Its blocks stand together in Graph::blocks, the header first.
struct Loop {
  BasicBlock* header;
  Loop* parent = nullptr;
  uint32_t end = 0;  // the index after its last block

  BasicBlock& preheader() const { return *header->predecessors[0]; }
  // A node whose origin is at the top of the loop.
  const Node& start() const { return *header->nodes[0]; }
  bool contains(const BasicBlock& block) const {
    return block.index >= header->index && block.index < end;
  }
  bool isInvariant(const Node& node) const { return node.isFloating() || !contains(*node.block); }
};

inline bool BasicBlock::isLoopHeader() const { return loop != nullptr && loop->header == this; }

class Graph {
 public:
  Graph() = default;

  std::pmr::memory_resource* pool() { return &pool_; }
  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    return new (pool_.allocate(sizeof(T), alignof(T))) T{std::forward<Arguments>(arguments)...};
  }
  template <typename T>
  std::span<T> makeArray(size_t size) {
    T* first = static_cast<T*>(pool_.allocate(size * sizeof(T), alignof(T)));
    std::uninitialized_value_construct_n(first, size);
    return {first, size};
  }
  std::span<Node*> copyOf(Inputs nodes);

  // In no block yet.
  template <typename Op>
  Node* newNode(const Op& operation, Inputs inputs = {}, Origin origin = {}) {
    made_.set(kIndexOf<Op>);
    return new (pool_.allocate(sizeof(Node), alignof(Node)))
        Node(operation, copyOf(inputs), nodeCount_++, origin);
  }
  // An operation with a member `test`, which it takes from the predicate along with its inputs.
  template <typename Op>
  Node* newTester(Op operation, const Predicate& predicate, Origin origin) {
    operation.test = predicate.test;
    const std::array inputs = {predicate.left, predicate.right};
    return newNode(operation, std::span(inputs).first(predicate.right == nullptr ? 1 : 2), origin);
  }
  // With the same state, and in no block yet.
  Node* copyNode(const Node& original, Inputs inputs);
  // For a node whose inputs are just those of its test.
  void setPredicate(Node& tester, const Predicate& predicate);
  Node* newPhi(BasicBlock& block, Inputs inputs);
  // An int or a float is sign-extended.
  Node* constant(Kind kind, int64_t bits);
  // Whether `newNode` has made any of these, so that a pass need not search for them.
  template <typename... Ops>
  bool hasMade() const {
    return (made_[kIndexOf<Ops>] || ...);
  }
  uint32_t nodeCount() const { return nodeCount_; }

  BasicBlock* newBlock(float frequency);
  static void link(BasicBlock& from, BasicBlock& to);
  static void append(BasicBlock& block, Node* node) {
    node->block = &block;
    block.nodes.push_back(node);
  }
  // Just before its terminator. Returns `node`.
  static Node* insertAtEnd(BasicBlock& block, Node* node);
  // Lets the user's state rebuild a removed object that has one member and is not locked.
  void describeRemoved(Node& user, Node* object, VirtualObject::Member member, Node* value);

  // Drops unreachable blocks, finds loops and dominators, and sorts the blocks so that each follows
  // its forward predecessors.
  void order();
  // Makes every use name the current node, and drops replaced nodes from their blocks.
  void applyReplacements();
  // Phis too.
  template <typename Visitor>
  void forEachNode(Visitor visit) const {
    for (const BasicBlock* block : blocks) {
      for (const List<Node*>* list : {&block->phis, &block->nodes}) {
        for (Node* node : *list) visit(*node);
      }
    }
  }
  // Calls `visit` with each input and each value in a state. A frame that states share counts once.
  template <typename Visitor>
  void forEachUse(Visitor visit) const {
    StateVisitor states;
    forEachNode([&](const Node& node) {
      std::ranges::for_each(node.inputs, visit);
      states(node, visit);
    });
  }

  // By index: the blocks that may run after the end of `from`, and before `barrier` begins.
  std::vector<bool> blocksAfter(const BasicBlock& from, const BasicBlock& barrier) const;
  std::span<BasicBlock* const> blocksOf(const Loop& loop) const {
    return std::span(blocks).subspan(loop.header->index, loop.end - loop.header->index);
  }

 private:
  std::pmr::monotonic_buffer_resource pool_{32 * 1024};
  uint32_t nodeCount_ = 0;
  std::bitset<std::variant_size_v<Operation>> made_;
  std::pmr::unordered_multimap<int64_t, Node*> constants_{&pool_};
  std::array<Node*, 32> recentConstants_{};

 public:
  List<BasicBlock*> blocks{&pool_};  // the entry is first
  List<Loop*> loops{&pool_};         // inner before outer
  Verdicts verdicts;
};

}  // namespace breve::jit
