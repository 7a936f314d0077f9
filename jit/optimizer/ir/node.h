// The optimizer's instructions, in SSA form. They stand in order in basic blocks, so a load comes
// after the guard that protects it only by its position. Constants stand in no block.
#pragma once

#include <cassert>
#include <optional>
#include <span>
#include <utility>

#include "jit/optimizer/ir/frame_state.h"
#include "jit/optimizer/ir/reflection.h"
#include "jit/optimizer/ir/type.h"

namespace breve::jit {

struct BasicBlock;
struct Fact;

// The bytecode instruction that a node was made for.
struct Origin {
  const Scope* scope = nullptr;
  uint32_t bci = 0;
};

// A test together with what it is applied to. Guards, branches and the like are made from one.
struct Predicate {
  Test test;
  Node* left;
  Node* right = nullptr;  // null if the test names a class

  static Predicate compare(Node* left, Condition condition, Node* right) {
    return {{.condition = condition}, left, right};
  }
  Predicate operator!() const { return {!test, left, right}; }
  bool operator==(const Predicate&) const = default;
};

struct Node {
  template <typename Op>
  Node(const Op& typed, std::span<Node*> itsInputs, uint32_t itsId, Origin from)
      : operation(typed),
        inputs(itsInputs),
        effects(effectsOf(typed)),
        id(itsId),
        bci(from.bci),
        kind(resultOf(typed, itsInputs.empty() ? Kind::kVoid : itsInputs[0]->kind)),
        scope(from.scope) {}

  Operation operation;
  std::span<Node*> inputs;
  Effects effects;  // those of `operation`, kept at hand
  uint32_t id;
  uint32_t bci;
  Kind kind;  // of the result
  // Set if the node also checks its first input for null, by faulting.
  std::optional<DeoptCause> faultCause;
  const Scope* scope;
  FrameState* state = nullptr;
  VirtualObject* virtuals = nullptr;  // the removed objects that `state` can reach
  Type type;                          // of a reference
  BasicBlock* block = nullptr;
  Node* replacement = nullptr;  // uses are redirected lazily

  // The Reducer's.
  Fact* facts = nullptr;
  Node* nextEquivalent = nullptr;

  template <typename Op>
  bool is() const {
    return operation.index() == kIndexOf<Op>;
  }
  // Null if it is another operation.
  template <typename Op>
  const Op* tryAs() const {
    return std::get_if<kIndexOf<Op>>(&operation);
  }
  // A change through the result must leave the effects as they are. Otherwise use `become`.
  template <typename Op>
  Op& as() {
    assert(is<Op>());
    return *std::get_if<kIndexOf<Op>>(&operation);
  }
  template <typename Op>
  const Op& as() const {
    assert(is<Op>());
    return *std::get_if<kIndexOf<Op>>(&operation);
  }
  // Keeps the first inputs, and the kind of the result.
  template <typename Op>
  void become(const Op& typed, size_t inputCount) {
    operation = typed;
    effects = effectsOf(typed);
    inputs = inputs.first(inputCount);
  }

  Origin origin() const { return {scope, bci}; }
  bool has(Effects any) const { return effects.hasAny(any); }
  bool isFloating() const { return has(kFloats); }
  // Its result depends on its inputs alone.
  bool isPure() const { return effects.areWithin(kDereferences | kFaultsOnNull); }

  // A number, or null.
  bool isConstant() const { return is<op::Constant>(); }
  bool isConstant(int64_t wanted) const { return isConstant() && bits() == wanted; }
  int64_t bits() const { return as<op::Constant>().bits; }
  // A constant that an instruction can hold.
  bool isImmediate() const { return isFloating() && !is<op::ObjectConstant>(); }

  bool isBinary(BinaryOperation wanted) const {
    return is<op::Binary>() && as<op::Binary>().operation == wanted;
  }
  bool dividesIntegers() const {
    return is<op::Binary>() && divides(as<op::Binary>().operation) && !isFloat(kind);
  }
  bool isNullCheck() const {
    if (!is<op::Guard>()) return false;
    const Test& its = as<op::Guard>().test;
    return !its.isOfType() && its.condition == Condition::kNotEqual &&
           inputs[0]->kind == Kind::kReference && inputs[1]->isConstant(0) &&
           !inputs[0]->isFloating();
  }

  // Null unless the operation has a member `test`.
  const Test* test() const {
    return [&]<typename... Ops>(const std::variant<Ops...>&) {
      const Test* found = nullptr;
      return (((found = testIn<Ops>()) != nullptr) || ...) ? found : nullptr;
    }(operation);
  }
  Test* test() { return const_cast<Test*>(std::as_const(*this).test()); }
  Predicate predicate() const {
    const Test& its = *test();
    return {its, inputs[0], its.type == nullptr ? inputs[1] : nullptr};
  }
  // Whether control leaves here for somewhere else when its test fails.
  bool isCheck() const { return has(kDeoptimizes | kEndsBlock) && test() != nullptr; }

  // Whether `virtuals` has the contents of this removed object.
  bool describes(const Node* removed) const {
    const VirtualObject* known = virtuals;
    while (known != nullptr && known->allocation != removed) known = known->next;
    return known != nullptr;
  }

  // These three are of a node that reads or writes.
  const Place& place() const { return has(kReads) ? as<op::Load>().place : as<op::Store>().place; }
  Place& place() { return has(kReads) ? as<op::Load>().place : as<op::Store>().place; }
  Node* index() const { return inputs.size() == (has(kWrites) ? 3 : 2) ? inputs[1] : nullptr; }

 private:
  template <typename Op>
  const Test* testIn() const {
    if constexpr (requires(Op typed) { typed.test; }) return is<Op>() ? &as<Op>().test : nullptr;
    return nullptr;
  }
};

// The node that stands for this one now. Null stays null.
inline Node* current(Node* node) {
  while (node != nullptr && node->replacement != nullptr) node = node->replacement;
  return node;
}

// What a use of the value keeps alive.
inline const Node* placedPartOf(const Node* value) {
  return value->is<op::SumInState>() ? value->inputs[0] : value;
}

// Dead code may read a box as what it is not.
inline bool readsBoxedValue(const Node& node, const Class& box) {
  return node.has(kReads) && node.place().field != nullptr && node.place().field->holder == &box;
}

// i2l.
inline bool isWidenedInt(const Node& node) {
  return node.is<op::Convert>() && node.kind == Kind::kLong && node.inputs[0]->kind == Kind::kInt;
}

// Calls `visit` with each place in the node's state that holds a value, until `stopsAt` a frame.
template <typename Visitor, typename Stop>
void forEachStateValue(const Node& node, Visitor visit, Stop stopsAt) {
  const auto visitAll = [&](std::span<Node*> values) {
    for (Node*& value : values) {
      if (value != nullptr) visit(value);
    }
  };
  for (FrameState* frame = node.state; frame != nullptr && !stopsAt(*frame);
       frame = frame->parent) {
    visitAll(frame->values);
  }
  for (const VirtualObject* object = node.virtuals; object != nullptr; object = object->next) {
    visitAll(object->values);
  }
}

template <typename Visitor>
void forEachStateValue(const Node& node, Visitor visit) {
  forEachStateValue(node, visit, [](const FrameState&) { return false; });
}

// Visits states that share outer frames, each frame once.
class StateVisitor {
 public:
  StateVisitor() { startOver(); }

  void startOver() { pass_ = ++lastPass_; }

  bool hasVisited(const FrameState& frame) const { return frame.visitedIn == pass_; }
  void markVisited(FrameState& frame) const { frame.visitedIn = pass_; }

  template <typename Visitor>
  void operator()(const Node& node, Visitor visit) {
    forEachStateValue(node, visit, [&](FrameState& frame) {
      return std::exchange(frame.visitedIn, pass_) == pass_;
    });
  }

 private:
  static inline constinit thread_local uint64_t lastPass_ = 0;
  uint64_t pass_ = 0;
};

}  // namespace breve::jit
