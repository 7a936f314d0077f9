#include "jit/optimizer/ir/graph.h"

namespace breve::jit {
namespace {

const BasicBlock* ancestorAt(const BasicBlock* block, uint32_t depth) {
  while (block->depth > depth) {
    block = block->farDominator->depth >= depth ? block->farDominator : block->dominator;
  }
  return block;
}

}  // namespace

bool Node::clobbersMemory() const {
  switch (op) {
    case Op::kLoad: return ordering != Ordering::kPlain;
    case Op::kStore: return access() == Access::kRaw || ordering == Ordering::kVolatile;
    case Op::kFence: return fence() != Fence::kStoreStore && fence() != Fence::kRelease;
    case Op::kCall: return call() != CallKind::kNewMultiArray;
    case Op::kLeafCall: return access() == Access::kRaw;
    case Op::kAtomic:
    case Op::kMonitorEnter: return true;
    default: return false;
  }
}

bool BasicBlock::dominates(const BasicBlock& other) const {
  return ancestorAt(&other, depth) == this;
}

// The far pointers make a skew-binary list (Myers, "An applicative random-access stack").
void BasicBlock::findDominator(size_t forwardEdges) {
  dominator = predecessors[0];
  for (size_t i = 1; i < forwardEdges; ++i) {
    while (!dominator->dominates(*predecessors[i])) dominator = dominator->dominator;
  }
  depth = dominator->depth + 1;
  BasicBlock* far = dominator->farDominator;
  const bool doubles = dominator->depth - far->depth == far->depth - far->farDominator->depth;
  farDominator = doubles ? far->farDominator : dominator;
}

void BasicBlock::removePredecessor(const BasicBlock& predecessor) {
  const auto position = static_cast<ptrdiff_t>(positionOf(predecessor));
  predecessors.erase(predecessors.begin() + position);
  for (Node* phi : phis) {
    std::shift_left(phi->inputs.begin() + position, phi->inputs.end(), 1);
    phi->inputs = phi->inputs.first(predecessors.size());
  }
}

Node* Graph::newNode(const Node& model, std::span<Node* const> inputs) {
  Node* node = make<Node>(model);
  node->id = nodeCount_++;
  node->inputs = makeArray<Node*>(inputs.size());
  std::ranges::copy(inputs, node->inputs.begin());
  return node;
}

Node* Graph::newPhi(BasicBlock& block, Kind kind, std::span<Node* const> inputs) {
  return block.phis.emplace_back(newNode({.op = Op::kPhi, .kind = kind, .block = &block}, inputs));
}

Node* Graph::constant(Kind kind, int64_t bits) {
  if (kind == Kind::kInt || kind == Kind::kFloat) bits = static_cast<int32_t>(bits);
  for (auto [known, end] = constants_.equal_range(bits); known != end; ++known) {
    if (known->second->kind == kind) return known->second;
  }
  return constants_.emplace(bits, newNode({.kind = kind, .value = bits}))->second;
}

BasicBlock* Graph::newBlock(float frequency) {
  auto* block = new (pool_.allocate(sizeof(BasicBlock))) BasicBlock(&pool_);
  block->frequency = frequency;
  block->farDominator = block;
  block->index = static_cast<uint32_t>(blocks.size());
  return blocks.emplace_back(block);
}

void Graph::link(BasicBlock& from, BasicBlock& to) {
  from.successors.push_back(&to);
  to.predecessors.push_back(&from);
}

void Graph::append(BasicBlock& block, Node* node) {
  node->block = &block;
  block.nodes.push_back(node);
}

void Graph::applyReplacements() {
  const auto update = [](Node*& use) { use = current(use); };
  StateVisitor states;
  for (BasicBlock* block : blocks) {
    for (List<Node*>* list : {&block->phis, &block->nodes}) {
      std::erase_if(*list, [](const Node* node) { return node->replacement != nullptr; });
      for (const Node* node : *list) {
        std::ranges::for_each(node->inputs, update);
        states(*node, update);
      }
    }
  }
}

}  // namespace breve::jit
