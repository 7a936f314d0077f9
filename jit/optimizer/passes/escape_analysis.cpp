// An object escapes if anything but its own loads, stores and monitor uses it; a frame state does
// not count. Paths that never ran are not in the graph, which gives most of what a partial escape
// analysis would. An object that is only stored in another is removed in a later round, once that
// one is gone.
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

constexpr int64_t kLongestArray = 8;
constexpr size_t kMostMembers = 24;
// Bounds the state that each block carries.
constexpr size_t kMostValues = 256;

struct Candidate {
  Node* allocation;
  List<VirtualObject::Member> members;
  bool escapes = false;
  size_t first = 0;  // of its values

  size_t lockCount() const { return first + members.size(); }
  auto find(const Node& access) const {
    return std::ranges::find(members, access.value, &VirtualObject::Member::offset);
  }
};

bool couldBeRemoved(const Node& node) {
  if (node.op == Op::kNew) return node.about<Class>().shape == Shape::kPlain;
  return node.op == Op::kNewArray && node.inputs[0]->isConstant() && node.inputs[0]->value >= 0 &&
         node.inputs[0]->value <= kLongestArray;
}

// Dead code may access an object as what it is not.
bool fitsObject(const Node& access, const Node& allocation) {
  const auto& type = allocation.about<Class>();
  if (access.index() != nullptr) return false;
  if (access.access() == Access::kField) return type.isSubtypeOf(*access.about<Field>().holder);
  if (access.access() != Access::kElement || !type.isArray()) return false;
  const BasicType element = type.component->basicType;
  const int64_t index = (access.value - kArrayBaseOffset) >> type.elementShift;
  return access.memoryType == (element == BasicType::kBoolean ? BasicType::kByte : element) &&
         index >= 0 && index < allocation.inputs[0]->value;
}

class ScalarReplacement {
 public:
  explicit ScalarReplacement(Graph& graph) : graph_(graph), candidateOf_(graph.nodeCount()) {}

  bool run() {
    findCandidates();
    if (valueCount_ == 0) return false;
    std::vector<std::vector<Node*>> atEnd(graph_.blocks.size());
    for (BasicBlock* block : graph_.blocks) {
      enter(*block, atEnd);
      const List<Node*> nodes = std::exchange(block->nodes, List<Node*>(graph_.pool()));
      for (Node* node : nodes) rewrite(*block, *node);
      atEnd[block->index] = values_;
    }
    for (const auto& [phi, value] : loopPhis_) {
      for (size_t edge = 1; edge < phi->inputs.size(); ++edge)
        phi->inputs[edge] = atEnd[phi->block->predecessors[edge]->index][value];
    }
    removeRedundantPhis(graph_);
    return true;
  }

 private:
  Candidate* candidateOf(const Node* node) const {
    Candidate* candidate = node->id < candidateOf_.size() ? candidateOf_[node->id] : nullptr;
    return candidate != nullptr && !candidate->escapes ? candidate : nullptr;
  }

  void noteUses(const Node& user) {
    for (size_t i = 0; i < user.inputs.size(); ++i) {
      Candidate* object = candidateOf(user.inputs[i]);
      if (object == nullptr || user.op == Op::kMonitorEnter || user.op == Op::kMonitorExit)
        continue;
      const bool accesses = i == 0 && (user.op == Op::kLoad || user.op == Op::kStore) &&
                            fitsObject(user, *object->allocation);
      if (accesses && object->find(user) == object->members.end())
        object->members.push_back({static_cast<uint32_t>(user.value), user.memoryType});
      object->escapes = !accesses || object->members.size() > kMostMembers;
    }
  }

  void findCandidates() {
    std::vector<Candidate*> candidates;
    for (const BasicBlock* block : graph_.blocks) {
      for (Node* node : block->nodes) {
        if (couldBeRemoved(*node))
          candidates.push_back(candidateOf_[node->id] = graph_.make<Candidate>(
                                   node, List<VirtualObject::Member>(graph_.pool())));
        noteUses(*node);
      }
    }
    for (const BasicBlock* block : graph_.blocks) {
      for (const Node* phi : block->phis) noteUses(*phi);
    }
    for (Candidate* candidate : candidates) {
      candidate->escapes |= valueCount_ > kMostValues;
      if (candidate->escapes) continue;
      candidate->first = valueCount_;
      valueCount_ = candidate->lockCount() + 1;
    }
  }

  // A value is null where its object is not allocated on every path.
  void enter(BasicBlock& block, const std::vector<std::vector<Node*>>& atEnd) {
    values_ = block.predecessors.empty() ? std::vector<Node*>(valueCount_)
                                         : atEnd[block.predecessors[0]->index];
    std::vector<Node*> inputs(block.predecessors.size());
    for (size_t value = 0; value < valueCount_ && inputs.size() > 1; ++value) {
      if (values_[value] == nullptr) continue;
      std::ranges::transform(block.predecessors, inputs.begin(), [&](const BasicBlock* from) {
        return block.isLoopHeader() ? values_[value] : atEnd[from->index][value];
      });
      if (std::ranges::count(inputs, nullptr) != 0) {
        values_[value] = nullptr;
      } else if (block.isLoopHeader() ||
                 std::ranges::count(inputs, inputs[0]) != std::ssize(inputs)) {
        values_[value] = graph_.newPhi(block, inputs[0]->kind, inputs);
        if (block.isLoopHeader()) loopPhis_.emplace_back(values_[value], value);
      }
    }
  }

  Node* append(BasicBlock& block, Node model, const Node& origin,
               std::initializer_list<Node*> inputs) {
    model.scope = origin.scope;
    model.bci = origin.bci;
    Graph::append(block, graph_.newNode(model, inputs));
    return block.nodes.back();
  }

  void rewrite(BasicBlock& block, Node& node) {
    Candidate* object =
        candidateOf(node.isAllocation() || node.inputs.empty() ? &node : node.inputs[0]);
    if (object == nullptr) {
      snapshot(node);
      Graph::append(block, &node);
    } else if (node.isAllocation()) {
      node.isVirtual = true;
      for (size_t i = 0; i < object->members.size(); ++i)
        values_[object->first + i] = graph_.constant(kindOf(object->members[i].type), 0);
      values_[object->lockCount()] = graph_.constant(Kind::kInt, 0);
    } else if (node.op == Op::kLoad || node.op == Op::kStore) {
      Node*& member = values_[object->first + (object->find(node) - object->members.begin())];
      if (node.op == Op::kLoad) {
        node.replacement = member;
        return;
      }
      member = node.inputs.back();
      if (sizeShift(node.memoryType) < 2)
        member =
            append(block, {.op = Op::kNarrow, .kind = Kind::kInt, .memoryType = node.memoryType},
                   node, {member});
    } else {
      countMonitor(block, node, values_[object->lockCount()]);
    }
  }

  void countMonitor(BasicBlock& block, const Node& node, Node*& count) {
    const bool enters = node.op == Op::kMonitorEnter;
    count = append(block, binaryNode(BinaryOperation::kAdd, Kind::kInt), node,
                   {count, graph_.constant(Kind::kInt, enters ? 1 : -1)});
  }

  void snapshot(Node& node) {
    const auto record = [&](const Node* value) {
      const Candidate* object = candidateOf(value);
      for (const VirtualObject* known = node.virtuals; object != nullptr && known != nullptr;
           known = known->next) {
        if (known->allocation == value) return;
      }
      if (object == nullptr) return;
      const std::span<Node*> values = graph_.makeArray<Node*>(object->members.size() + 1);
      std::copy_n(&values_[object->first], values.size(), values.begin());
      node.virtuals =
          graph_.make<VirtualObject>(object->allocation, object->members, values, node.virtuals);
    };
    forEachStateValue(node, record, [](const FrameState&) { return false; });
  }

  Graph& graph_;
  std::vector<Candidate*> candidateOf_;
  size_t valueCount_ = 0;
  std::vector<Node*> values_;
  std::vector<std::pair<Node*, size_t>> loopPhis_;
};

}  // namespace

bool removeAllocations(Graph& graph) { return ScalarReplacement(graph).run(); }

}  // namespace breve::jit
