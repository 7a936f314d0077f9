// What the tests that dominate a block tell of its values.
#include "jit/optimizer/reducer.h"

namespace breve::jit {
namespace {

using enum Condition;

// The outcomes of a comparison under which a condition holds.
constexpr int kIsLess = 1;
constexpr int kIsEqual = 2;
constexpr int kIsGreater = 4;

int outcomesOf(Condition condition) {
  constexpr int kNotLess = kIsEqual | kIsGreater;
  constexpr int kNotGreater = kIsLess | kIsEqual;
  constexpr std::array kOutcomes = {
      kIsEqual,   kIsLess | kIsGreater,  // in either order
      kIsLess,    kNotLess,
      kIsGreater, kNotGreater,  // signed
      kIsLess,    kNotLess,
      kIsGreater, kNotGreater,  // unsigned
  };
  return kOutcomes[static_cast<size_t>(condition)];
}

int possibleOutcomes(Range left, Range right) {
  return (left.low < right.high ? kIsLess : 0) | (left.high > right.low ? kIsGreater : 0) |
         (left.low <= right.high && right.low <= left.high ? kIsEqual : 0);
}

std::optional<bool> verdict(int possible, Condition condition) {
  if ((possible & ~outcomesOf(condition)) == 0) return true;
  if ((possible & outcomesOf(condition)) == 0) return false;
  return std::nullopt;
}

// The object of `object.getClass()`, or null.
Node* objectWhoseMirrorIs(const Node& node) {
  const bool matches = node.is<op::MirrorOf>() && node.inputs[0]->is<op::ClassOf>();
  return matches ? current(node.inputs[0]->inputs[0]) : nullptr;
}

Predicate withCurrentInputs(Predicate predicate) {
  return {predicate.test, current(predicate.left), current(predicate.right)};
}

// Whether it asks if `x & (length - 1)` is in bounds, as in a hash table. Only an empty array
// fails.
bool isMaskedByLength(const Predicate& comparison) {
  const auto isMask = [&](Node* input) {
    const Node& mask = *current(input);
    return mask.isBinary(BinaryOperation::kAdd) && current(mask.inputs[0]) == comparison.right &&
           mask.inputs[1]->isConstant(-1);
  };
  const Condition condition = comparison.test.condition;
  return (condition == kBelow || condition == kAboveOrEqual) &&
         comparison.right->is<op::ArrayLength>() &&
         comparison.left->isBinary(BinaryOperation::kAnd) &&
         std::ranges::any_of(comparison.left->inputs, isMask);
}

// Puts constants on the right, and looks through a value that is itself the outcome of a test.
void canonicalize(Predicate& predicate) {
  Test& test = predicate.test;
  if (test.isOfType()) {
    if (predicate.right != nullptr && predicate.right->is<op::ClassConstant>())
      test.type = std::exchange(predicate.right, nullptr)->as<op::ClassConstant>().type;
    return;
  }
  if (predicate.left->isFloating() && !predicate.right->isFloating()) {
    std::swap(predicate.left, predicate.right);
    test.condition = mirrored(test.condition);
  }
  const Node& left = *predicate.left;
  const Node& right = *predicate.right;
  const auto holdsOf = [&](int64_t value) {
    return verdict(possibleOutcomes({value, value}, {right.bits(), right.bits()}),
                   test.condition) == true;
  };
  if (left.is<op::TestValue>() && (right.isConstant(0) || right.isConstant(1)) &&
      holdsOf(0) != holdsOf(1)) {
    const Predicate inner = withCurrentInputs(left.predicate());
    predicate = holdsOf(1) ? inner : !inner;
    canonicalize(predicate);
  } else if (left.is<op::Compare>() && right.isConstant(0) && !isUnsigned(test.condition)) {
    const int unordered = left.as<op::Compare>().ifUnordered < 0 ? kIsLess : kIsGreater;
    test.otherwise = (outcomesOf(test.condition) & unordered) != 0;
    predicate = withCurrentInputs({test, left.inputs[0], left.inputs[1]});
    canonicalize(predicate);
  } else if (isWidenedInt(left) && isWidenedInt(right)) {
    // Sign extension keeps both the signed and the unsigned order.
    predicate = withCurrentInputs({test, left.inputs[0], right.inputs[0]});
  } else if (Node* object = objectWhoseMirrorIs(left);
             object != nullptr && right.is<op::MirrorConstant>()) {
    // getClass has seen to null.
    predicate = {{.kind = TestKind::kExact,
                  .condition = test.condition,
                  .type = right.as<op::MirrorConstant>().type},
                 object};
  }
}

}  // namespace

void Reducer::addFact(Node& node, Test test, const Node* other) {
  if (!node.isFloating()) node.facts = graph_.make<Fact>(block, test, other, node.facts);
}

void Reducer::assume(const Predicate& predicate) {
  const auto& [test, left, right] = predicate;
  if (test.isOfType()) {
    addFact(*left, test, nullptr);
  } else if (!isFloat(left->kind)) {
    addFact(*left, test, right);
    addFact(*right, {test.kind, mirrored(test.condition)}, left);
  }
}

Type Reducer::typeOf(const Node& node) const {
  Type known = node.type;
  forEachFact(node, [&](const Fact& fact) {
    if (fact.test.kind == TestKind::kCompare) {
      known.isNonNull |= fact.test.condition == kNotEqual && fact.other->isConstant(0);
      return;
    }
    known.isNonNull |= !fact.test.otherwise;
    if (fact.test.condition != kEqual || fact.test.type == nullptr || known.isExact) return;
    const Type tested = fact.test.kind == TestKind::kExact ? Type{fact.test.type, true}
                                                           : inquiry_.typeOf(*fact.test.type);
    if (tested.type != nullptr &&
        (tested.isExact || known.type == nullptr || tested.type->isSubtypeOf(*known.type))) {
      known = {tested.type, tested.isExact, known.isNonNull};
    }
  });
  return known;
}

// Whether an object that is not null passes as "is".
std::optional<bool> Reducer::decideType(Predicate& predicate) const {
  const Node& object = *predicate.left;
  Test& test = predicate.test;
  const Type known = typeOf(object);
  test.checksNull = !known.isNonNull && test.kind == TestKind::kInstance;
  if (test.type == nullptr) return std::nullopt;
  const Class& wanted = *test.type;
  const bool asksExact = test.kind == TestKind::kExact;
  std::optional<bool> answer = asksExact ? known.isExactly(wanted) : known.isInstanceOf(wanted);
  if (answer) return answer;
  forEachFact(object, [&](const Fact& fact) {
    if (fact.test.kind != test.kind || fact.test.type == nullptr) return;
    if (fact.test.condition == kEqual && fact.test.type->isSubtypeOf(wanted) && !asksExact)
      answer = true;
    if (fact.test.condition == kNotEqual && fact.test.type == &wanted) answer = false;
  });
  return answer;
}

// Whether they are the same.
std::optional<bool> Reducer::decideReferences(const Node& left, const Node& right) const {
  if (&left == &right) return true;
  if (left.isFloating() && right.isFloating()) return false;
  if (right.isConstant(0) && typeOf(left).isNonNull) return false;
  if (left.has(kAllocates) && right.has(kAllocates | kFloats)) return false;
  std::optional<bool> answer;
  forEachFact(left, [&](const Fact& fact) {
    if (fact.other == &right) answer = fact.test.condition == kEqual;
  });
  return answer;
}

std::optional<bool> Reducer::decideIntegers(const Predicate& comparison) const {
  const Node& left = *comparison.left;
  const Node& right = *comparison.right;
  const Condition condition = comparison.test.condition;
  if (&left == &right) return verdict(kIsEqual, condition);
  const Range a = rangeOf(left);
  const Range b = rangeOf(right);
  // Then the signed and unsigned orders agree.
  const bool areNatural = a.low >= 0 && b.low >= 0;
  int possible = areNatural || !isUnsigned(condition) ? possibleOutcomes(a, b)
                                                      : kIsLess | kIsEqual | kIsGreater;
  forEachFact(left, [&](const Fact& fact) {
    const Condition known = fact.test.condition;
    if (fact.other != &right) return;
    if (areNatural || known <= kNotEqual || isUnsigned(known) == isUnsigned(condition)) {
      possible &= outcomesOf(known);
    } else if ((outcomesOf(known) & kIsEqual) == 0) {
      possible &= ~kIsEqual;  // all that the one order tells of the other
    }
  });
  return verdict(possible, condition);
}

std::optional<bool> Reducer::decide(Predicate& predicate) {
  canonicalize(predicate);
  const Test& test = predicate.test;
  const Kind kind = predicate.left->kind;
  if (isFloat(kind)) return std::nullopt;
  const bool asksIs = test.condition == kEqual;
  if (test.isOfType()) {
    if (predicate.left->isConstant(0)) return test.otherwise;
    const std::optional<bool> is = decideType(predicate);
    if (!is) return std::nullopt;
    if (!test.checksNull || (*is == asksIs) == test.otherwise) return *is == asksIs;
    // All that is left to ask is whether it is null.
    predicate = Predicate::compare(predicate.left, test.otherwise ? kEqual : kNotEqual,
                                   graph_.constant(Kind::kReference, 0));
    return decide(predicate);
  }
  if (isMaskedByLength(predicate)) {
    predicate =
        Predicate::compare(predicate.right, test.condition == kBelow ? kGreater : kLessOrEqual,
                           graph_.constant(Kind::kInt, 0));
  }
  if (kind != Kind::kReference) return decideIntegers(predicate);
  const std::optional<bool> same = decideReferences(*predicate.left, *predicate.right);
  return same ? std::optional(*same == asksIs) : std::nullopt;
}

std::optional<bool> Reducer::decide(Node& tester) {
  const Predicate original = tester.predicate();
  Predicate simplest = original;
  const std::optional<bool> outcome = decide(simplest);
  if (simplest != original) graph_.setPredicate(tester, simplest);
  return outcome;
}

}  // namespace breve::jit
