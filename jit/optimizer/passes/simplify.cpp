#include "jit/optimizer/passes/passes.h"
#include "jit/optimizer/reducer.h"

namespace breve::jit {
namespace {

// The one value that a phi merges on the edges that count, or null.
template <typename Predicate>
Node* soleInput(Node& phi, Predicate counts) {
  Node* sole = nullptr;
  for (size_t i = 0; i < phi.inputs.size(); ++i) {
    Node* input = current(phi.inputs[i]);
    if (input == &phi || input == sole || !counts(i)) continue;
    if (sole != nullptr) return nullptr;
    sole = input;
  }
  return sole;
}

class Simplifier {
 public:
  Simplifier(Graph& graph, Inquiry& inquiry)
      : graph_(graph),
        reducer_(graph, inquiry),
        memoryAtEnd_(graph.blocks.size()),
        isReached_(graph.blocks.size()),
        gains_(graph.blocks.size(), 1) {}

  // False if no use needs to be redirected.
  bool run() {
    bool hasReplaced = false;
    isReached_[0] = true;
    std::vector<Node*> nodes;
    for (BasicBlock* block : graph_.blocks) {
      if (!isReached_[block->index]) continue;
      if (wasFolded_) updateFrequency(*block);
      enter(*block);
      nodes.assign(block->nodes.begin(), block->nodes.end());
      block->nodes.clear();
      for (Node* node : nodes) {
        for (Node*& input : node->inputs) input = current(input);
        node->facts = nullptr;
        if (Node* reduced = reducer_.add(node); reduced != node) node->replacement = reduced;
        hasReplaced |= node->replacement != nullptr;
      }
      foldBranch(*block);
      for (const BasicBlock* successor : block->successors) isReached_[successor->index] = true;
      memoryAtEnd_[block->index] = std::move(reducer_.memory);
    }
    if (wasFolded_) graph_.order();
    return hasReplaced;
  }

 private:
  // A folded branch sends all its runs one way, so each later block is counted anew: a merge from
  // its edges, and any other block in proportion to the one before it.
  void updateFrequency(BasicBlock& block) {
    const float old = std::max(block.frequency, 1e-20F);
    const BasicBlock& first = *block.predecessors[0];
    if (block.isLoopHeader() || first.successors.size() > 1) {
      block.frequency *= gains_[first.index];
    } else {
      block.frequency = 0;
      for (const BasicBlock* from : block.predecessors)
        block.frequency += isReached_[from->index] ? from->frequency : 0;
    }
    gains_[block.index] = block.frequency / old;
  }

  void enter(BasicBlock& block) {
    reducer_.block = &block;
    if (block.predecessors.size() > 1 && !block.isLoopHeader()) {
      std::vector<const KnownMemory*> incoming;
      for (const BasicBlock* from : block.predecessors)
        incoming.push_back(isReached_[from->index] ? &memoryAtEnd_[from->index] : nullptr);
      reducer_.memory = reducer_.mergeMemory(block, incoming);
    } else if (!block.predecessors.empty()) {
      const BasicBlock& from = *block.predecessors[0];
      const bool isLast = std::ranges::max(from.successors, {}, &BasicBlock::index) == &block;
      reducer_.memory = isLast ? std::move(memoryAtEnd_[from.index]) : memoryAtEnd_[from.index];
      if (block.isLoopHeader()) reducer_.forgetForLoop();
    }
    for (Node* phi : block.phis) {
      phi->facts = nullptr;
      phi->replacement = soleInput(*phi, [&](size_t edge) {
        return block.isLoopHeader() || isReached_[block.predecessors[edge]->index];
      });
    }
    if (block.predecessors.size() != 1) return;
    const BasicBlock& from = *block.predecessors[0];
    if (!from.terminator().is<op::Branch>()) return;
    const Predicate predicate = from.terminator().predicate();
    reducer_.assume(from.successors[0] == &block ? predicate : !predicate);
  }

  // The successor that a branch or a switch is known to take.
  std::optional<size_t> knownSuccessor(Node& end) {
    if (end.is<op::Branch>()) {
      const std::optional<bool> holds = reducer_.decide(end);
      return holds ? std::optional<size_t>(*holds ? 0 : 1) : std::nullopt;
    }
    if (!end.is<op::Switch>() || !end.inputs[0]->isConstant()) return std::nullopt;
    const auto cases = end.as<op::Switch>().cases->cases;
    const auto found = std::ranges::find(cases, end.inputs[0]->bits(), &SwitchCases::Case::key);
    return found == cases.end() ? 0 : found->successor;
  }

  void foldBranch(BasicBlock& block) {
    const std::optional<size_t> taken = knownSuccessor(block.terminator());
    if (!taken) return;
    block.successors = {block.successors[*taken]};
    block.terminator().become(op::Goto{}, 0);
    wasFolded_ = true;
  }

  Graph& graph_;
  Reducer reducer_;
  std::vector<KnownMemory> memoryAtEnd_;
  std::vector<bool> isReached_;
  std::vector<float> gains_;  // by what factor each block's frequency has changed
  bool wasFolded_ = false;
};

}  // namespace

bool replaceRedundantPhis(const Graph& graph) {
  bool hasAny = false;
  for (bool changed = true; changed;) {
    changed = false;
    for (const BasicBlock* block : graph.blocks) {
      for (Node* phi : block->phis) {
        if (phi->replacement == nullptr) {
          phi->replacement = soleInput(*phi, [](size_t) { return true; });
          changed |= phi->replacement != nullptr;
        }
        hasAny |= phi->replacement != nullptr;
      }
    }
  }
  return hasAny;
}

void removeRedundantPhis(Graph& graph) {
  replaceRedundantPhis(graph);
  graph.applyReplacements();
}

void simplify(Graph& graph, Inquiry& inquiry) {
  const bool hasReplaced = Simplifier(graph, inquiry).run();
  if (replaceRedundantPhis(graph) || hasReplaced) graph.applyReplacements();
}

}  // namespace breve::jit
