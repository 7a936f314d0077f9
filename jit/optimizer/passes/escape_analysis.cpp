// An object escapes if anything but its own accesses and monitor uses it; a frame state does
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

// Of a load, a store, or an atomic operation at a constant offset.
VirtualObject::Member memberOf(const Node& access) {
  if (const auto* atomic = access.tryAs<op::Atomic>())
    return {static_cast<uint32_t>(access.inputs[1]->bits()), atomic->type};
  return {static_cast<uint32_t>(access.place().offset), access.place().type};
}

struct Candidate {
  Node* allocation;
  op::RemovedObject removed;
  List<VirtualObject::Member> members;
  bool escapes = false;
  size_t first = 0;  // of its values

  size_t lockCount() const { return first + members.size(); }
  auto find(const Node& access) const {
    return std::ranges::find(members, memberOf(access).offset, &VirtualObject::Member::offset);
  }
};

// What the node would become. Nothing unless it is an allocation that could be removed.
std::optional<op::RemovedObject> asRemovable(const Node& node) {
  if (const auto* instance = node.tryAs<op::New>())
    return instance->type->shape == Shape::kPlain
               ? std::optional<op::RemovedObject>({instance->type, 0})
               : std::nullopt;
  if (!node.is<op::NewArray>() || !node.inputs[0]->isConstant()) return std::nullopt;
  const int64_t length = node.inputs[0]->bits();
  if (length < 0 || length > kLongestArray) return std::nullopt;
  return op::RemovedObject{node.as<op::NewArray>().type, static_cast<int32_t>(length)};
}

// Dead code may access an object as what it is not.
bool fitsObject(const Node& access, op::RemovedObject object) {
  const Class& type = *object.type;
  const Place& place = access.place();
  if (access.index() != nullptr) return false;
  if (place.aliasing == Aliasing::kField) return type.isSubtypeOf(*place.field->holder);
  if (place.aliasing != Aliasing::kElement || !type.isArray()) return false;
  const BasicType element = type.component->basicType;
  const int64_t index = (int64_t{place.offset} - kArrayBaseOffset) >> type.elementShift;
  return place.type == (element == BasicType::kBoolean ? BasicType::kByte : element) &&
         index >= 0 && index < object.length;
}

bool updatesNumberField(const Node& node, const Class& type) {
  const auto* atomic = node.tryAs<op::Atomic>();
  if (atomic == nullptr || (atomic->type != BasicType::kInt && atomic->type != BasicType::kLong))
    return false;
  return std::ranges::any_of(instanceFieldsOf(type), [&](const Field* field) {
    return node.inputs[1]->isConstant(field->offset) && field->type == atomic->type;
  });
}

bool usesMonitor(const Node& node) {
  return node.is<op::MonitorEnter>() || node.is<op::MonitorExit>();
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
      if (object == nullptr || usesMonitor(user) || user.is<op::KeepAlive>()) continue;
      const bool accesses =
          i == 0 && (user.has(kReads | kWrites) ? fitsObject(user, object->removed)
                                                : updatesNumberField(user, *object->removed.type));
      if (accesses && object->find(user) == object->members.end())
        object->members.push_back(memberOf(user));
      object->escapes = !accesses || object->members.size() > kMostMembers;
    }
  }

  void findCandidates() {
    std::vector<Candidate*> candidates;
    for (const BasicBlock* block : graph_.blocks) {
      for (Node* node : block->nodes) {
        if (const auto removed = asRemovable(*node))
          candidates.push_back(candidateOf_[node->id] = graph_.make<Candidate>(
                                   node, *removed, List<VirtualObject::Member>(graph_.pool())));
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
        values_[value] = graph_.newPhi(block, inputs);
        if (block.isLoopHeader()) loopPhis_.emplace_back(values_[value], value);
      }
    }
  }

  template <typename Op>
  Node* append(BasicBlock& block, const Op& operation, Inputs inputs, const Node& origin) {
    Graph::append(block, graph_.newNode(operation, inputs, origin.origin()));
    return block.nodes.back();
  }

  void updatePlainly(BasicBlock& block, Node& atomic, Node*& member) {
    using enum BinaryOperation;
    const auto binary = [&](BinaryOperation operation, Node* left, Node* right) {
      return append(block, op::Binary{operation}, {left, right}, atomic);
    };
    Node* old = member;
    Node* operand = atomic.inputs[2];
    const op::Atomic::Action action = atomic.as<op::Atomic>().action;
    if (action != op::Atomic::Action::kCompareAndSet) {
      atomic.replacement = old;
      member = action == op::Atomic::Action::kExchange ? operand : binary(kAdd, old, operand);
      return;
    }
    const Predicate matches = Predicate::compare(old, Condition::kEqual, atomic.inputs[3]);
    Node* isSet = atomic.replacement = graph_.newTester(op::TestValue{}, matches, atomic.origin());
    Graph::append(block, isSet);
    if (old->kind == Kind::kLong) isSet = append(block, op::Convert{Kind::kLong}, {isSet}, atomic);
    // This folds to the operand where the value is the one that was just read, as it usually is.
    member = binary(kAdd, operand,
                    binary(kAnd, binary(kSubtract, old, operand),
                           binary(kAdd, isSet, graph_.constant(old->kind, -1))));
  }

  void rewrite(BasicBlock& block, Node& node) {
    Candidate* object =
        candidateOf(node.has(kAllocates) || node.inputs.empty() ? &node : node.inputs[0]);
    if (object == nullptr) {
      snapshot(node);
      Graph::append(block, &node);
    } else if (node.has(kAllocates)) {
      graph_.verdicts.success(node, "the allocation is removed");
      node.become(object->removed, 0);
      for (size_t i = 0; i < object->members.size(); ++i)
        values_[object->first + i] = graph_.constant(kindOf(object->members[i].type), 0);
      values_[object->lockCount()] = graph_.constant(Kind::kInt, 0);
    } else if (node.is<op::KeepAlive>()) {
      // Nothing can watch the object itself die, but a slice must keep its buffer.
      for (Node* value : std::span(values_).subspan(object->first, object->members.size())) {
        if (value->kind == Kind::kReference && !value->isFloating())
          append(block, op::KeepAlive{}, {value}, node);
      }
    } else if (!usesMonitor(node)) {
      Node*& member = values_[object->first + (object->find(node) - object->members.begin())];
      if (node.is<op::Atomic>()) return updatePlainly(block, node, member);
      if (node.has(kReads)) {
        node.replacement = member;
        return;
      }
      member = node.inputs.back();
      if (const BasicType type = node.place().type; sizeShift(type) < 2)
        member = append(block, op::Narrow{type}, {member}, node);
    } else {
      Node*& entries = values_[object->lockCount()];
      Node* change = graph_.constant(Kind::kInt, node.is<op::MonitorEnter>() ? 1 : -1);
      entries = append(block, op::Binary{BinaryOperation::kAdd}, {entries, change}, node);
    }
  }

  void snapshot(Node& node) {
    const auto record = [&](const Node* value) {
      const Candidate* object = candidateOf(value);
      if (object == nullptr || node.describes(value)) return;
      const std::span<Node*> values = graph_.makeArray<Node*>(object->members.size() + 1);
      std::copy_n(&values_[object->first], values.size(), values.begin());
      node.virtuals =
          graph_.make<VirtualObject>(object->allocation, object->members, values, node.virtuals);
    };
    forEachStateValue(node, record);
  }

  Graph& graph_;
  std::vector<Candidate*> candidateOf_;
  size_t valueCount_ = 0;
  std::vector<Node*> values_;
  std::vector<std::pair<Node*, size_t>> loopPhis_;
};

// Empty if this use alone would not keep the object.
std::string_view whyItStays(const Node& user, size_t input) {
  const bool accesses = user.has(kReads | kWrites);
  if (usesMonitor(user) || user.is<op::KeepAlive>() ||
      (accesses && input == 0 && user.index() == nullptr))
    return {};
  if (accesses && input == 0) return "allocated: its elements are chosen by a variable";
  if (user.is<op::Atomic>() && input == 0) return "allocated: it is updated atomically";
  if (accesses || user.is<op::Atomic>()) return "allocated: it is stored in another object";
  if (user.has(kRunsJava) && !user.is<op::Throw>())
    return "allocated: it is passed to a call that is not inlined";
  if (user.is<op::Throw>()) return "allocated: it is thrown";
  if (user.is<op::Return>()) return "allocated: it is returned";
  if (user.is<op::Phi>()) return "allocated: paths merge it with another object";
  if (user.test() != nullptr) return "allocated: its identity or its class is tested";
  return "allocated: a library routine needs it in memory";
}

}  // namespace

void explainAllocations(Graph& graph) {
  const auto allocates = [](const Node& node) {
    return node.is<op::New>() || node.is<op::NewArray>() || node.is<op::Box>();
  };
  std::vector<bool> isExplained(graph.nodeCount());
  graph.forEachNode([&](const Node& user) {
    for (size_t i = 0; i < user.inputs.size(); ++i) {
      const Node& object = *user.inputs[i];
      if (!allocates(object) || isExplained[object.id] || whyItStays(user, i).empty()) continue;
      isExplained[object.id] = true;
      graph.verdicts.miss(object, whyItStays(user, i), &user);
    }
  });
  graph.forEachNode([&](const Node& node) {
    if (allocates(node) && !isExplained[node.id])
      graph.verdicts.miss(node, "allocated: it is too large, or its size is not known");
  });
}

bool removeAllocations(Graph& graph) {
  return graph.hasMade<op::New, op::NewArray>() && ScalarReplacement(graph).run();
}

}  // namespace breve::jit
