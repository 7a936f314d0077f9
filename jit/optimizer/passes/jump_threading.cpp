// An inlined method that returns a boolean leaves a block with nothing but a phi and a test of it.
// As nothing else is defined there, its predecessors can pass it by without any new phi.
#include "jit/optimizer/passes/passes.h"
#include "jit/optimizer/reducer.h"

namespace breve::jit {
namespace {

bool onlyTestsItsPhi(const BasicBlock& block) {
  if (block.phis.size() != 1 || block.nodes.size() != 1 || block.isLoopHeader()) return false;
  const Node& branch = block.terminator();
  return branch.is<op::Branch>() && !branch.test()->isOfType() &&
         branch.inputs[0] == block.phis[0] && branch.inputs[1]->isImmediate();
}

// By id, and no further than two.
std::vector<uint8_t> countUses(const Graph& graph) {
  std::vector<uint8_t> uses(graph.nodeCount());
  graph.forEachUse([&](const Node* value) { uses[value->id] = std::min(uses[value->id] + 1, 2); });
  return uses;
}

// Makes the successor one that other edges may join.
BasicBlock* openSuccessor(Graph& graph, BasicBlock& block, size_t which) {
  BasicBlock* successor = block.successors[which];
  BasicBlock* edge = graph.newBlock(successor->frequency);
  Graph::append(*edge, graph.newNode(op::Goto{}, {}, block.terminator().origin()));
  edge->predecessors.push_back(&block);
  edge->successors.push_back(successor);
  block.successors[which] = successor->predecessors[0] = edge;
  return successor;
}

bool thread(Graph& graph, Reducer& reducer, BasicBlock& block) {
  std::array<BasicBlock*, 2> outcomes = {};
  for (size_t i = block.predecessors.size(); i-- > 0;) {
    Predicate test = block.terminator().predicate();
    test.left = block.phis[0]->inputs[i];
    if (!test.left->isFloating()) continue;
    const std::optional<bool> holds = reducer.decide(test);
    if (!holds) continue;
    BasicBlock*& outcome = outcomes[*holds ? 0 : 1];
    if (outcome == nullptr) outcome = openSuccessor(graph, block, *holds ? 0 : 1);
    BasicBlock& from = *block.predecessors[i];
    block.removePredecessor(from);
    from.successors.clear();
    Graph::link(from, *outcome);
  }
  return outcomes[0] != outcomes[1];
}

}  // namespace

bool threadJumps(Graph& graph, Inquiry& inquiry) {
  std::vector<BasicBlock*> candidates;
  std::ranges::copy_if(graph.blocks, std::back_inserter(candidates),
                       [](const BasicBlock* block) { return onlyTestsItsPhi(*block); });
  if (candidates.empty()) return false;
  const std::vector<uint8_t> uses = countUses(graph);
  Reducer reducer(graph, inquiry);
  bool changed = false;
  for (BasicBlock* block : candidates) {
    if (uses[block->phis[0]->id] == 1) changed |= thread(graph, reducer, *block);
  }
  graph.order();
  removeRedundantPhis(graph);
  return changed;
}

}  // namespace breve::jit
