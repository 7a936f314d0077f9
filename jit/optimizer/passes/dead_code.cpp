#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

// Guards come before loads, so a plain load has no effect of its own.
bool isNeededOnlyForItsResult(const Node& node) {
  return node.has(kIsOptional) ||
         node.effects.areWithin(kStaysInPlace | kDereferences | kFaultsOnNull | kReads);
}

}  // namespace

void removeDeadCode(Graph& graph) {
  std::vector<uint8_t> isLive(graph.nodeCount());
  std::vector<const Node*> waiting;
  waiting.reserve(graph.nodeCount());
  const auto keep = [&](const Node* node) {
    if (isLive[node->id] != 0 || node->is<op::RemovedObject>()) return;
    isLive[node->id] = 1;
    waiting.push_back(node);
  };
  for (BasicBlock* block : graph.blocks) {
    std::erase_if(block->nodes, [](const Node* node) {
      return node->is<op::LoopEntry>() || node->is<op::Escape>();
    });
    for (const Node* node : block->nodes) {
      if (!isNeededOnlyForItsResult(*node)) keep(node);
    }
  }
  StateVisitor states;
  while (!waiting.empty()) {
    const Node& node = *waiting.back();
    waiting.pop_back();
    std::ranges::for_each(node.inputs, keep);
    states(node, keep);
  }
  for (BasicBlock* block : graph.blocks) {
    for (List<Node*>* list : {&block->phis, &block->nodes}) {
      std::erase_if(*list, [&](const Node* node) { return isLive[node->id] == 0; });
    }
  }
}

}  // namespace breve::jit
