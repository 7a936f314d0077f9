#include "jit/optimizer/ir/graph.h"

namespace breve::jit {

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

std::span<Node*> Graph::copyOf(Inputs nodes) {
  auto* first = static_cast<Node**>(pool_.allocate(nodes.size_bytes(), alignof(Node*)));
  return {first, std::ranges::copy(nodes, first).out};
}

Node* Graph::copyNode(const Node& original, Inputs inputs) {
  Node* node = make<Node>(original);
  node->id = nodeCount_++;
  node->inputs = copyOf(inputs);
  return node;
}

void Graph::setPredicate(Node& tester, const Predicate& predicate) {
  const size_t inputCount = predicate.right == nullptr ? 1 : 2;
  if (inputCount > tester.inputs.size()) tester.inputs = makeArray<Node*>(inputCount);
  tester.inputs[0] = predicate.left;
  if (predicate.right != nullptr) tester.inputs[1] = predicate.right;
  const auto setTest = [&](auto typed) {
    if constexpr (requires { typed.test; }) {
      typed.test = predicate.test;
      tester.become(typed, inputCount);
    }
  };
  visitOperation(setTest, tester.operation);
}

std::vector<bool> Graph::blocksAfter(const BasicBlock& from, const BasicBlock& barrier) const {
  std::vector<bool> isReached(blocks.size());
  std::vector<const BasicBlock*> waiting = {&from};
  while (!waiting.empty()) {
    const BasicBlock& block = *waiting.back();
    waiting.pop_back();
    for (const BasicBlock* next : block.successors) {
      if (next == &barrier || isReached[next->index]) continue;
      isReached[next->index] = true;
      waiting.push_back(next);
    }
  }
  return isReached;
}

Node* Graph::newPhi(BasicBlock& block, Inputs inputs) {
  Node* phi = block.phis.emplace_back(newNode(op::Phi{}, inputs));
  phi->block = &block;
  return phi;
}

Node* Graph::constant(Kind kind, int64_t bits) {
  if (kind == Kind::kInt || kind == Kind::kFloat) bits = static_cast<int32_t>(bits);
  Node*& recent = recentConstants_[(static_cast<size_t>(bits) * 5 + static_cast<size_t>(kind)) %
                                   recentConstants_.size()];
  if (recent != nullptr && recent->kind == kind && recent->bits() == bits) return recent;
  for (auto [known, end] = constants_.equal_range(bits); known != end; ++known) {
    if (known->second->kind == kind) return recent = known->second;
  }
  return recent = constants_.emplace(bits, newNode(op::Constant{kind, bits}))->second;
}

BasicBlock* Graph::newBlock(float frequency) {
  constexpr size_t kUsualBlockSize = 4;
  auto* block = new (pool_.allocate(sizeof(BasicBlock))) BasicBlock(&pool_);
  block->nodes.reserve(kUsualBlockSize);
  block->frequency = frequency;
  block->farDominator = block;
  block->index = static_cast<uint32_t>(blocks.size());
  return blocks.emplace_back(block);
}

void Graph::link(BasicBlock& from, BasicBlock& to) {
  from.successors.push_back(&to);
  to.predecessors.push_back(&from);
}

Node* Graph::insertAtEnd(BasicBlock& block, Node* node) {
  node->block = &block;
  return *block.nodes.insert(block.nodes.end() - 1, node);
}

void Graph::describeRemoved(Node& user, Node* object, VirtualObject::Member member, Node* value) {
  const std::span<Node*> values = copyOf({value, constant(Kind::kInt, 0)});
  user.virtuals = make<VirtualObject>(object, std::span(make<VirtualObject::Member>(member), 1),
                                      values, user.virtuals);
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
