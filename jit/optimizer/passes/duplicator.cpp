#include "jit/optimizer/passes/duplicator.h"

#include "jit/optimizer/passes/passes.h"

namespace breve::jit {

Duplicator::Version& Duplicator::versionOf(const BasicBlock& block) {
  if (block.index >= versions_.size()) versions_.resize(graph_.blocks.size());
  return versions_[block.index];
}

// The copies will meet where the region is left, and a branch may not lead straight to a merge.
void Duplicator::addEdgeBlocks(std::vector<BasicBlock*>& region) {
  for (size_t i = 0, count = region.size(); i < count; ++i) {
    BasicBlock& block = *region[i];
    for (BasicBlock*& successor : block.successors) {
      if (versionOf(*successor).region == regions_) continue;
      BasicBlock* edge = region.emplace_back(graph_.newBlock(successor->frequency));
      versionOf(*edge) = {regions_};
      Graph::append(*edge, graph_.newNode(op::Goto{}, {}, block.terminator().origin()));
      edge->predecessors.push_back(&block);
      edge->successors.push_back(successor);
      successor->predecessors[0] = edge;
      successor = edge;
    }
  }
}

void Duplicator::copy(std::vector<BasicBlock*> region, std::span<BasicBlock* const> sources) {
  ++regions_;
  for (const BasicBlock* block : region) {
    versionOf(*block) = {regions_};
    firstCopied_ = std::min(firstCopied_, block->index);
  }
  addEdgeBlocks(region);
  copies_.resize(graph_.nodeCount());
  for (uint32_t copy = 0; BasicBlock * source : sources)
    copyOnce(region, *source, {regions_, ++copy});
}

// The copied nodes still name the original values, until `finish`.
void Duplicator::copyOnce(std::span<BasicBlock* const> region, BasicBlock& source,
                          Version version) {
  BasicBlock& head = *region[0];
  const float share = std::min(source.frequency / std::max(head.frequency, 1e-20F), 0.999F);
  std::unordered_map<const BasicBlock*, BasicBlock*> blocks;
  for (BasicBlock* block : region) {
    versionOf(*(blocks[block] = graph_.newBlock(block->frequency * share))) = version;
    block->frequency *= 1 - share;
  }
  const auto copyNode = [&](Node* node, Inputs inputs) {
    std::vector<Node*>& copies = copies_[node->id];
    if (copies.empty()) copies.push_back(node);
    Node* copy = copies.emplace_back(graph_.copyNode(*node, inputs));
    copy->block = blocks[node->block];
    return copy;
  };
  const size_t edge = head.positionOf(source);
  for (BasicBlock* block : region) {
    BasicBlock& copy = *blocks[block];
    for (Node* phi : block->phis)
      copy.phis.push_back(
          copyNode(phi, block == &head ? phi->inputs.subspan(edge, 1) : phi->inputs));
    for (Node* node : block->nodes) copy.nodes.push_back(copyNode(node, node->inputs));
    for (const BasicBlock* from : block->predecessors) {
      if (block != &head) copy.predecessors.push_back(blocks[from]);
    }
    for (BasicBlock* to : block->successors) {
      const auto inside = blocks.find(to);
      inside == blocks.end() ? Graph::link(copy, *to) : copy.successors.push_back(inside->second);
    }
  }
  head.removePredecessor(source);
  source.successors.clear();
  Graph::link(source, *blocks[&head]);
}

// The original dominated its uses, so every path back from one leads into its region or a copy.
Node* Duplicator::valueIn(Node* value, BasicBlock* block) {
  if (!isCopied(value)) return value;
  const uint32_t region = versionOf(*value->block).region;
  while (versionOf(*block).region != region && block->predecessors.size() == 1)
    block = block->predecessors[0];
  if (versionOf(*block).region == region) return copies_[value->id][versionOf(*block).copy];
  Node*& known = merged_[uint64_t{value->id} << 32 | block->index];
  if (known != nullptr) return known;
  Node* phi = known = graph_.newPhi(*block, std::vector(block->predecessors.size(), value));
  phi->type = value->type;
  for (size_t i = 0; i < phi->inputs.size(); ++i)
    phi->inputs[i] = valueIn(value, block->predecessors[i]);
  return phi;
}

// Other nodes may share the array, so a change makes a new one.
std::span<Node*> Duplicator::repaired(std::span<Node*> values, BasicBlock& block) {
  if (std::ranges::none_of(values, [&](const Node* value) { return isCopied(value); }))
    return values;
  const std::span<Node*> changed = graph_.makeArray<Node*>(values.size());
  std::ranges::transform(values, changed.begin(), [&](Node* old) { return valueIn(old, &block); });
  return changed;
}

FrameState* Duplicator::repaired(FrameState* state, BasicBlock& block) {
  if (state == nullptr || untouched_.hasVisited(*state)) return state;
  if (const auto known = statesInBlock_.find(state); known != statesInBlock_.end())
    return known->second;
  FrameState* parent = repaired(state->parent, block);
  const std::span<Node*> values = repaired(state->values, block);
  if (parent == state->parent && values.data() == state->values.data()) {
    untouched_.markVisited(*state);
    return state;
  }
  return statesInBlock_[state] =
             graph_.make<FrameState>(state->scope, state->bci, state->awaitsResult, parent, values);
}

VirtualObject* Duplicator::repaired(VirtualObject* object, BasicBlock& block) {
  if (object == nullptr) return nullptr;
  auto* copy = graph_.make<VirtualObject>(*object);
  copy->values = repaired(object->values, block);
  copy->next = repaired(object->next, block);
  return copy;
}

void Duplicator::repair(BasicBlock& block) {
  // Phis are added meanwhile. Their inputs are right, and would not be changed again.
  for (size_t i = 0; i < block.phis.size(); ++i) {
    const std::span<Node*> inputs = block.phis[i]->inputs;
    for (size_t edge = 0; edge < inputs.size(); ++edge)
      inputs[edge] = valueIn(inputs[edge], block.predecessors[edge]);
  }
  if (block.index < firstCopied_) return;  // a use follows its definition, unless it is a phi's
  if (!statesInBlock_.empty()) statesInBlock_ = {};
  for (Node* node : block.nodes) {
    for (Node*& input : node->inputs) input = valueIn(input, &block);
    node->state = repaired(node->state, block);
    node->virtuals = repaired(node->virtuals, block);
  }
}

bool Duplicator::finish() {
  if (regions_ == 0) return false;
  for (BasicBlock* block : graph_.blocks) repair(*block);
  graph_.order();
  removeRedundantPhis(graph_);
  return true;
}

}  // namespace breve::jit
