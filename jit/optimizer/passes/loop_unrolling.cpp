// As with vectors, the loop itself is left as it is. A new loop before it runs several iterations
// for each test and poll, for as long as all of them are sure to pass that test. The old loop
// finishes, so no value needs a merge where it ends.
#include <bit>
#include <unordered_map>

#include "jit/optimizer/passes/loops.h"
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;

// Of all the copies together. In a larger loop the test and the poll are not felt.
constexpr size_t kMostNodes = 64;
constexpr int64_t kMostCopies = 4;
// A shorter loop would spend most of its time in the old one.
constexpr float kFewestIterations = 16;
constexpr float kRareShare = 0.25F;
// Keeps what is folded into an address small.
constexpr int64_t kLargestStep = 1 << 10;
// Of additions to a counter.
constexpr int kDeepestIndex = 4;

bool canCopy(const Node& node) {
  return node.isPure() || node.has(kReads | kWrites) || node.is<op::Guard>() ||
         node.is<op::Poll>() || node.is<op::KeepAlive>();
}

// A loop that takes both ways of a branch often is bound by its jumps, which copies do not lessen.
bool hasOneUsualWay(const BasicBlock& fork, const Loop& loop) {
  const auto stays = [&](const BasicBlock* next) { return loop.contains(*next); };
  const auto isRare = [&](const BasicBlock* next) {
    return next->frequency < kRareShare * fork.frequency;
  };
  return std::ranges::all_of(fork.successors, stays) &&
         std::ranges::any_of(fork.successors, isRare);
}

// The nodes of an iteration beside its test. Zero if it has another exit, or several back edges.
size_t sizeOfBody(const Graph& graph, const Loop& loop, const CountedLoop& counter) {
  size_t size = 0;
  for (const BasicBlock* block : graph.blocksOf(loop)) {
    for (const Node* node : block->nodes) {
      if (node == counter.test || node->is<op::Goto>()) continue;
      if (!(node->is<op::Branch>() ? hasOneUsualWay(*block, loop) : canCopy(*node))) return 0;
      ++size;
    }
  }
  return loop.header->predecessors.size() == 2 ? size : 0;
}

class Unroller {
 public:
  Unroller(Graph& graph, const Loop& loop, const CountedLoop& counter, int64_t copies)
      : graph_(graph), loop_(loop), counter_(counter), copies_(copies) {}

  // preheader -> header -> exit -> the old loop
  //               |  ^
  //              copies
  void run() {
    BasicBlock& preheader = loop_.preheader();
    const float rounds = loop_.header->frequency / static_cast<float>(copies_);
    BasicBlock& header = *graph_.newBlock(rounds);
    BasicBlock* copies = graph_.newBlock(rounds);
    BasicBlock& exit = *graph_.newBlock(preheader.frequency);
    preheader.successors.clear();
    Graph::link(preheader, header);
    Graph::link(header, *copies);
    Graph::link(header, exit);
    exit.successors.push_back(loop_.header);
    loop_.header->predecessors[0] = &exit;

    fillHeader(header, addLimit(preheader));
    for (int64_t copy = 0; copy < copies_; ++copy) copies = addIteration(copies, copy);
    Graph::link(*copies, header);
    for (BasicBlock* block : {copies, &exit})
      Graph::append(*block, graph_.newNode(op::Goto{}, {}, origin()));
    for (Node* oldPhi : loop_.header->phis) {
      Node* newPhi = firstValues_[oldPhi];
      newPhi->inputs[1] = values_[oldPhi];
      oldPhi->inputs[0] = newPhi;
    }
    // The old loop is left with one round's iterations at most.
    const float share = preheader.frequency / rounds;
    for (BasicBlock* block : graph_.blocksOf(loop_)) block->frequency *= share;
  }

 private:
  Origin origin() const { return counter_.test->origin(); }

  Node* makeBinary(BinaryOperation operation, Node* left, int64_t right) {
    return graph_.newNode(op::Binary{operation}, {left, graph_.constant(Kind::kInt, right)},
                          origin());
  }

  // The new loop's limit: nearer by the steps between the first copy and the last, or else at the
  // end of int's range.
  Node* addLimit(BasicBlock& preheader) {
    const int64_t reach = (copies_ - 1) * counter_.step;
    const bool rises = reach > 0;
    const int64_t bound = (rises ? INT32_MIN : INT32_MAX) + reach;
    if (counter_.limit->isConstant()) {
      const int64_t limit = counter_.limit->bits();
      return graph_.constant(Kind::kInt,
                             (rises ? std::max(limit, bound) : std::min(limit, bound)) - reach);
    }
    Node* bounded = makeBinary(rises ? kMaximum : kMinimum, counter_.limit, bound);
    Graph::insertAtEnd(preheader, bounded);
    return Graph::insertAtEnd(preheader, makeBinary(kAdd, bounded, -reach));
  }

  // Its phis get their back edges once the copies are made.
  void fillHeader(BasicBlock& header, Node* limit) {
    for (const Node* phi : loop_.header->phis) {
      values_[phi] = graph_.newPhi(header, phi->inputs);
      values_[phi]->type = phi->type;
    }
    firstValues_ = values_;
    const Predicate stays = Predicate::compare(
        values_[counter_.index], counter_.step > 0 ? Condition::kLess : Condition::kGreater, limit);
    Graph::append(header, graph_.newTester(op::Branch{}, stays, origin()));
  }

  // What each iteration adds to an int. Zero if that is not known.
  int64_t advanceOf(const Node& node, int depth = 0) const {
    if (node.is<op::Phi>()) return stepOf(node, loop_);
    if (!node.isBinary(kAdd) || node.kind != Kind::kInt || depth == kDeepestIndex) return 0;
    for (const size_t side : {0, 1}) {
      if (loop_.isInvariant(*node.inputs[side]))
        return advanceOf(*node.inputs[1 - side], depth + 1);
    }
    return 0;
  }

  Node* valueOf(Node* old) const {
    const auto found = values_.find(old);
    return found == values_.end() ? old : found->second;
  }

  std::span<Node*> valuesOf(std::span<Node* const> old) {
    const std::span<Node*> values = graph_.makeArray<Node*>(old.size());
    std::ranges::transform(old, values.begin(), [&](Node* value) { return valueOf(value); });
    return values;
  }

  FrameState* copyOf(const FrameState* old) {
    if (old == nullptr) return nullptr;
    FrameState*& state = states_[old];
    if (state == nullptr) {
      state = graph_.make<FrameState>(old->scope, old->bci, old->awaitsResult, copyOf(old->parent),
                                      valuesOf(old->values));
    }
    return state;
  }

  VirtualObject* copyOf(const VirtualObject* old) {
    if (old == nullptr) return nullptr;
    return graph_.make<VirtualObject>(old->allocation, old->members, valuesOf(old->values),
                                      copyOf(old->next));
  }

  Node* copyOf(const Node& old, int64_t copy) {
    // Each counter is reckoned from the header, so that no copy waits for the one before.
    if (old.isBinary(kAdd) && old.inputs[0]->is<op::Phi>() && old.inputs[1]->isConstant()) {
      if (const int64_t step = stepOf(*old.inputs[0], loop_); step != 0)
        return makeBinary(kAdd, firstValues_[old.inputs[0]], copy * step + old.inputs[1]->bits());
    }
    Node* node = graph_.copyNode(old, valuesOf(old.inputs));
    node->state = copyOf(old.state);
    node->virtuals = copyOf(old.virtuals);
    if (copy != 0 && old.has(kReads | kWrites)) shareIndex(*node, old, copy);
    return node;
  }

  // Reaches an element through the first copy's index. Both indices are within the array, so
  // nothing wraps around between them.
  void shareIndex(Node& access, const Node& old, int64_t copy) {
    if (!old.place().isInArray() || old.index() == nullptr ||
        !runsInEveryIteration(loop_, *old.block))
      return;
    const int64_t advance = advanceOf(*old.index());
    if (advance == 0 || std::abs(advance) > kLargestStep) return;
    access.inputs[1] = firstValues_[old.index()];
    access.place().offset += static_cast<int32_t>(copy * advance * (1 << old.place().shift));
  }

  // The block in which the copy of `old` goes on, after the ends of its predecessors' copies.
  BasicBlock* enter(const BasicBlock& old, std::span<BasicBlock* const> ends) {
    const auto endOf = [&](const BasicBlock* from) {
      return ends[from->index - loop_.header->index];
    };
    const BasicBlock& first = *old.predecessors[0];
    const bool isArm = first.terminator().is<op::Branch>() && &first.terminator() != counter_.test;
    if (!isArm && old.phis.empty() && old.predecessors.size() == 1) return endOf(&first);
    BasicBlock* block = graph_.newBlock(old.frequency / static_cast<float>(copies_));
    if (isArm) {
      endOf(&first)->successors.resize(2);
      endOf(&first)->successors[first.successors[0] == &old ? 0 : 1] = block;
      block->predecessors.push_back(endOf(&first));
      return block;
    }
    for (const BasicBlock* from : old.predecessors) {
      Graph::append(*endOf(from), graph_.newNode(op::Goto{}, {}, origin()));
      Graph::link(*endOf(from), *block);
    }
    for (const Node* phi : old.phis) values_[phi] = graph_.newPhi(*block, valuesOf(phi->inputs));
    return block;
  }

  // Returns the block in which it ends.
  BasicBlock* addIteration(BasicBlock* start, int64_t copy) {
    states_.clear();
    std::vector<BasicBlock*> ends;
    for (size_t index = loop_.header->index; index < loop_.end; ++index) {
      const BasicBlock* old = graph_.blocks[index];  // which grows meanwhile
      BasicBlock& block = *ends.emplace_back(old == loop_.header ? start : enter(*old, ends));
      for (const Node* node : old->nodes) {
        if (node == counter_.test || node->is<op::Goto>() || (node->is<op::Poll>() && copy != 0))
          continue;
        Graph::append(block, values_[node] = copyOf(*node, copy));
      }
    }
    if (copy == 0) firstValues_ = values_;
    Values next;
    for (const Node* phi : loop_.header->phis) next[phi] = valueOf(phi->inputs[1]);
    values_ = std::move(next);
    return ends[loop_.header->predecessors[1]->index - loop_.header->index];
  }

  using Values = std::unordered_map<const Node*, Node*>;

  Graph& graph_;
  const Loop& loop_;
  const CountedLoop& counter_;
  const int64_t copies_;
  Values values_;       // of the old loop's nodes, in the copy at hand
  Values firstValues_;  // the same, in the first copy
  std::unordered_map<const FrameState*, FrameState*> states_;
};

bool unroll(Graph& graph, const Loop& loop) {
  if (loop.header->frequency < kFewestIterations * loop.preheader().frequency) return false;
  for (const CountedLoop& counter : findCounters(loop)) {
    const size_t size = sizeOfBody(graph, loop, counter);
    if (size == 0 || std::abs(counter.step) > kLargestStep) continue;
    const auto copies = std::min<int64_t>(kMostCopies, std::bit_floor(kMostNodes / size));
    if (copies < 2) return false;
    graph.verdicts.success(*counter.test, "the loop is unrolled");
    Unroller(graph, loop, counter, copies).run();
    return true;
  }
  return false;
}

}  // namespace

void unrollLoops(Graph& graph) {
  bool changed = false;
  for (const Loop* loop : graph.loops) {
    const auto isOwn = [&](const BasicBlock* block) { return block->loop == loop; };
    if (std::ranges::all_of(graph.blocksOf(*loop), isOwn)) changed |= unroll(graph, *loop);
  }
  if (!changed) return;
  graph.order();
  removeDeadCode(graph);
}

}  // namespace breve::jit
