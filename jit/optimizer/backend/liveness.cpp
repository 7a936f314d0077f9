#include "jit/optimizer/backend/liveness.h"

#include <numeric>

namespace breve::jit {

Liveness::Liveness(Graph& graph) : liveIn_(graph.blocks.size()) {
  for (const BasicBlock* block : graph.blocks) {
    starts_.push_back(static_cast<uint32_t>(2 * (values_.size() + block->index)));
    for (const List<Node*>* list : {&block->phis, &block->nodes}) {
      for (Node* node : *list) {
        node->id = static_cast<uint32_t>(values_.size());
        values_.push_back(node);
      }
    }
  }
  starts_.push_back(static_cast<uint32_t>(2 * (values_.size() + graph.blocks.size())));
  last_.resize(values_.size());
  findLiveValues(graph);
  findUses(graph);
}

ValueSet Liveness::liveOut(const BasicBlock& block) const {
  ValueSet live(values_.size());
  for (const BasicBlock* successor : block.successors) {
    live.addAll(liveIn_[successor->index]);  // none yet of a back edge, in the backward pass
    const size_t edge = successor->phis.empty() ? 0 : successor->positionOf(block);
    for (const Node* phi : successor->phis) {
      if (needsPlace(*phi->inputs[edge])) live.add(*phi->inputs[edge]);
    }
  }
  return live;
}

// One backward pass is enough, since what is live at a loop's header is live in the whole loop.
void Liveness::findLiveValues(const Graph& graph) {
  StateVisitor states;
  for (size_t i = graph.blocks.size(); i-- > 0;) {
    const BasicBlock& block = *graph.blocks[i];
    ValueSet live = liveOut(block);
    live.forEach([&](uint32_t id) { last_[id] = std::max(last_[id], endOf(block)); });
    states.startOver();
    for (size_t j = block.nodes.size(); j-- > 0;) {
      const Node& node = *block.nodes[j];
      const auto use = [&](const Node* value) {
        value = placedPartOf(value);
        if (!needsPlace(*value)) return;
        live.add(*value);
        last_[value->id] = std::max(last_[value->id], statePositionOf(node));
      };
      live.remove(node);
      std::ranges::for_each(node.inputs, use);
      states(node, use);
    }
    for (const Node* phi : block.phis) live.remove(*phi);
    liveIn_[i] = std::move(live);
  }
  for (const BasicBlock* block : graph.blocks) {
    const Loop* loop = block->isLoopHeader() ? block->loop->parent : block->loop;
    if (loop != nullptr) liveIn_[block->index].addAll(liveIn_[loop->header->index]);
    if (!block->isLoopHeader()) continue;
    liveIn_[block->index].forEach(
        [&](uint32_t id) { last_[id] = std::max(last_[id], endOf(*block->loop)); });
    // Back edges write a phi's slot.
    for (const Node* phi : block->phis)
      last_[phi->id] = std::max(last_[phi->id], endOf(*block->loop));
  }
}

void Liveness::findUses(const Graph& graph) {
  const auto forEachUse = [&](auto visit) {
    for (const BasicBlock* block : graph.blocks) {
      for (const Node* node : block->nodes) {
        for (const Node* input : node->inputs) {
          if (needsPlace(*input) && !node->has(kRunsJava))
            visit(*input, Use{positionOf(*node), block->frequency});
        }
      }
    }
  };
  firstUse_.resize(values_.size() + 2);
  forEachUse([&](const Node& value, Use) { ++firstUse_[value.id + 2]; });
  std::partial_sum(firstUse_.begin(), firstUse_.end(), firstUse_.begin());
  uses_.resize(firstUse_.back());
  forEachUse([&](const Node& value, Use use) { uses_[firstUse_[value.id + 1]++] = use; });
}

}  // namespace breve::jit
