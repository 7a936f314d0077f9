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
        isReached_(graph.blocks.size()) {}

  void run() {
    isReached_[0] = true;
    for (BasicBlock* block : graph_.blocks) {
      if (!isReached_[block->index]) continue;
      enter(*block);
      const List<Node*> nodes = std::exchange(block->nodes, List<Node*>(graph_.pool()));
      block->nodes.reserve(nodes.size());
      for (Node* node : nodes) {
        for (Node*& input : node->inputs) input = current(input);
        node->facts = nullptr;
        if (Node* reduced = reducer_.add(node); reduced != node) node->replacement = reduced;
      }
      foldBranch(*block);
      for (const BasicBlock* successor : block->successors) isReached_[successor->index] = true;
      memoryAtEnd_[block->index] = std::move(reducer_.memory);
    }
  }

 private:
  void enter(BasicBlock& block) {
    reducer_.block = &block;
    reducer_.memory = {};
    bool isFirst = true;
    for (const BasicBlock* from : block.predecessors) {
      if (from->index >= block.index) {
        reducer_.memory.forgetMutable();
      } else if (isReached_[from->index] && std::exchange(isFirst, false)) {
        reducer_.memory = memoryAtEnd_[from->index];
      } else if (isReached_[from->index]) {
        reducer_.memory.intersect(memoryAtEnd_[from->index]);
      }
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

  void foldBranch(BasicBlock& block) {
    Node& branch = block.terminator();
    const std::optional<bool> outcome =
        branch.is<op::Branch>() ? reducer_.decide(branch) : std::nullopt;
    if (!outcome) return;
    block.successors.erase(block.successors.begin() + (*outcome ? 1 : 0));
    block.successors[0]->frequency = block.frequency;
    branch.become(op::Goto{}, 0);
  }

  Graph& graph_;
  Reducer reducer_;
  std::vector<KnownMemory> memoryAtEnd_;
  std::vector<bool> isReached_;
};

}  // namespace

void removeRedundantPhis(Graph& graph) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const BasicBlock* block : graph.blocks) {
      for (Node* phi : block->phis) {
        if (phi->replacement != nullptr) continue;
        phi->replacement = soleInput(*phi, [](size_t) { return true; });
        changed |= phi->replacement != nullptr;
      }
    }
  }
  graph.applyReplacements();
}

void simplify(Graph& graph, Inquiry& inquiry) {
  Simplifier(graph, inquiry).run();
  graph.order();
  removeRedundantPhis(graph);
}

}  // namespace breve::jit
