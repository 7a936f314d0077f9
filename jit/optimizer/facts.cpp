// What the tests that dominate a block tell of its values.
#include "jit/optimizer/reducer.h"

namespace breve::jit {
namespace {

using enum Condition;

// Both keep a question constant in time.
constexpr int kMostFactsRead = 16;
constexpr int kDeepestRange = 3;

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

bool isUnsigned(Condition condition) { return condition >= kBelow; }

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
  const auto loads = [](const Node& load, Kind from, size_t offset) {
    return load.op == Op::kLoad && load.access() == Access::kImmutable &&
           load.inputs[0]->kind == from && std::cmp_equal(load.value, offset);
  };
  const bool matches = loads(node, Kind::kInt, offsetof(Class, mirror)) &&
                       loads(*node.inputs[0], Kind::kReference, offsetof(Object, type));
  return matches ? current(node.inputs[0]->inputs[0]) : nullptr;
}

}  // namespace

Range Range::of(BasicType type) {
  switch (type) {
    case BasicType::kBoolean: return {0, 1};
    case BasicType::kByte: return {INT8_MIN, INT8_MAX};
    case BasicType::kChar: return {0, UINT16_MAX};
    case BasicType::kShort: return {INT16_MIN, INT16_MAX};
    default: return {};
  }
}

template <typename Visitor>
void Reducer::forEachFact(const Node& node, Visitor visit) const {
  int budget = kMostFactsRead;
  for (const Fact* fact = node.facts; fact != nullptr && budget-- > 0; fact = fact->next) {
    if (fact->block->dominates(*block)) visit(*fact);
  }
}

void Reducer::addFact(Node& node, Test test, const Node* other, const Class* type) {
  if (!node.isFloating()) node.facts = graph_.make<Fact>(block, test, other, type, node.facts);
}

void Reducer::assume(const Node& tester, bool outcome) {
  const Test test = outcome ? tester.test : !tester.test;
  Node& left = *tester.inputs[0];
  if (test.kind != TestKind::kCompare) {
    addFact(left, test, nullptr, static_cast<const Class*>(tester.subject));
  } else if (!isFloat(tester.operandKind)) {
    addFact(left, test, tester.inputs[1], nullptr);
    addFact(*tester.inputs[1], {test.kind, mirrored(test.condition)}, &left, nullptr);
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
    if (fact.test.condition != kEqual || fact.type == nullptr || known.isExact) return;
    const Type tested =
        fact.test.kind == TestKind::kExact ? Type{fact.type, true} : inquiry_.typeOf(*fact.type);
    if (tested.type != nullptr &&
        (tested.isExact || known.type == nullptr || tested.type->isSubtypeOf(*known.type))) {
      known = {tested.type, tested.isExact, known.isNonNull};
    }
  });
  return known;
}

Range Reducer::structuralRange(const Node& node, int depth) const {
  using enum BinaryOperation;
  if (node.isArrayLength()) return {0, INT32_MAX - 2};
  if (node.op == Op::kLoad || node.op == Op::kNarrow || node.op == Op::kCall)
    return Range::of(node.memoryType);
  if (node.op == Op::kTest) return {0, 1};
  if (node.op == Op::kCompare) return {-1, 1};
  if (node.op == Op::kPhi)
    return node.isNatural && node.memoryType == BasicType::kVoid ? Range{0, INT32_MAX}
                                                                 : Range::of(node.memoryType);
  if (node.op != Op::kBinary || depth == kDeepestRange) return {};
  const Range left = rangeOf(*node.inputs[0], depth + 1);
  const Range right = rangeOf(*node.inputs[1], depth + 1);
  const int64_t distance = right.low == right.high ? right.low & 31 : 0;
  switch (node.binary()) {
    case kAdd: return {left.low + right.low, left.high + right.high};
    case kSubtract: return {left.low - right.high, left.high - right.low};
    case kAnd:
      if (left.low < 0 && right.low < 0) return {};
      return {0, std::min(left.low < 0 ? right.high : left.high,
                          right.low < 0 ? left.high : right.high)};
    case kShiftRight:
      return distance == 0 ? Range{} : Range{left.low >> distance, left.high >> distance};
    case kShiftRightUnsigned:
      return distance == 0 ? Range{}
                           : Range{0, (left.low < 0 ? int64_t{UINT32_MAX} : left.high) >> distance};
    case kShiftLeft:
      return distance == 0 ? Range{} : Range{left.low << distance, left.high << distance};
    case kRemainder:
      return right.low <= 0 ? Range{} : Range{left.low >= 0 ? 0 : 1 - right.high, right.high - 1};
    case kDivide: return right.low > 0 && left.low >= 0 ? Range{0, left.high / right.low} : Range{};
    case kMinimum: return {std::min(left.low, right.low), std::min(left.high, right.high)};
    case kMaximum: return {std::max(left.low, right.low), std::max(left.high, right.high)};
    default: return {};
  }
}

Range Reducer::rangeOf(const Node& node, int depth) const {
  if (node.isConstant()) return {node.value, node.value};
  Range range = structuralRange(node, depth);
  if (!range.isWithin({})) range = {};  // it may wrap around
  forEachFact(node, [&](const Fact& fact) {
    const Condition condition = fact.test.condition;
    const Range other = fact.other->isConstant() ? rangeOf(*fact.other)
                                                 : structuralRange(*fact.other, kDeepestRange);
    const int outcomes = outcomesOf(condition);
    const int strictness = (outcomes & kIsEqual) == 0 ? 1 : 0;
    if (isUnsigned(condition)) {
      if (other.low < 0 || (outcomes & kIsGreater) != 0) return;
      range.low = std::max<int64_t>(range.low, 0);
    }
    if ((outcomes & kIsGreater) == 0) range.high = std::min(range.high, other.high - strictness);
    if ((outcomes & kIsLess) == 0) range.low = std::max(range.low, other.low + strictness);
  });
  return range.low <= range.high ? range : Range{};  // in dead code
}

void Reducer::canonicalize(Node& tester) {
  if (tester.test.kind == TestKind::kInstance && tester.subject == nullptr &&
      tester.inputs[1]->isConstant()) {
    tester.subject = tester.inputs[1]->subject;
    tester.inputs = tester.inputs.first(1);
  }
  if (tester.test.kind != TestKind::kCompare) return;
  Condition& condition = tester.test.condition;
  if (tester.inputs[0]->isFloating() && !tester.inputs[1]->isFloating()) {
    std::swap(tester.inputs[0], tester.inputs[1]);
    condition = mirrored(condition);
  }
  const Node& left = *tester.inputs[0];
  const Node& right = *tester.inputs[1];
  const auto takeInputs = [&] {
    tester.operandKind = left.operandKind;
    tester.inputs = tester.inputs.first(left.inputs.size());
    std::ranges::transform(left.inputs, tester.inputs.begin(), current);
    canonicalize(tester);
  };
  if (left.op == Op::kTest && condition <= kNotEqual &&
      (right.isConstant(0) || right.isConstant(1))) {
    tester.test = (condition == kEqual) == right.isConstant(1) ? left.test : !left.test;
    tester.subject = left.subject;
    takeInputs();
  } else if (left.op == Op::kCompare && right.isConstant(0) && !isUnsigned(condition)) {
    tester.test.otherwise = (outcomesOf(condition) & (left.value < 0 ? kIsLess : kIsGreater)) != 0;
    takeInputs();
  } else if (Node* object = objectWhoseMirrorIs(left);
             object != nullptr && right.isConstant() && right.subject != nullptr) {
    tester.test.kind = TestKind::kExact;
    tester.test.otherwise = false;  // getClass has seen to null
    tester.subject = right.subject;
    tester.inputs = tester.inputs.first(1);
    tester.inputs[0] = object;
  }
}

// Whether an object that is not null passes as "is".
std::optional<bool> Reducer::decideType(Node& tester) const {
  const Node& object = *tester.inputs[0];
  const Type known = typeOf(object);
  tester.checksNull = !known.isNonNull && tester.test.kind == TestKind::kInstance;
  if (tester.subject == nullptr) return std::nullopt;
  const auto& wanted = tester.about<Class>();
  const bool asksExact = tester.test.kind == TestKind::kExact;
  std::optional<bool> answer = asksExact ? known.isExactly(wanted) : known.isInstanceOf(wanted);
  if (answer) return answer;
  forEachFact(object, [&](const Fact& fact) {
    if (fact.test.kind != tester.test.kind || fact.type == nullptr) return;
    if (fact.test.condition == kEqual && fact.type->isSubtypeOf(wanted) && !asksExact)
      answer = true;
    if (fact.test.condition == kNotEqual && fact.type == &wanted) answer = false;
  });
  return answer;
}

// Whether they are the same.
std::optional<bool> Reducer::decideReferences(const Node& left, const Node& right) const {
  if (&left == &right) return true;
  if (left.isFloating() && right.isFloating()) return false;
  if (right.isConstant(0) && typeOf(left).isNonNull) return false;
  if (left.isAllocation() && (right.isAllocation() || right.isFloating())) return false;
  std::optional<bool> answer;
  forEachFact(left, [&](const Fact& fact) {
    if (fact.other == &right) answer = fact.test.condition == kEqual;
  });
  return answer;
}

std::optional<bool> Reducer::decideIntegers(const Node& tester) const {
  const Node& left = *tester.inputs[0];
  const Node& right = *tester.inputs[1];
  const Condition condition = tester.test.condition;
  if (&left == &right) return verdict(kIsEqual, condition);
  const auto rangeAsKnown = [&](const Node& node) {
    return node.kind == Kind::kInt || node.isConstant() ? rangeOf(node)
                                                        : Range{INT64_MIN, INT64_MAX};
  };
  const Range a = rangeAsKnown(left);
  const Range b = rangeAsKnown(right);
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

std::optional<bool> Reducer::decide(Node& tester) {
  canonicalize(tester);
  if (isFloat(tester.operandKind)) return std::nullopt;
  const bool asksIs = tester.test.condition == kEqual;
  if (tester.test.kind != TestKind::kCompare) {
    if (tester.inputs[0]->isConstant(0)) return tester.test.otherwise;
    const std::optional<bool> is = decideType(tester);
    if (!is) return std::nullopt;
    if (!tester.checksNull || (*is == asksIs) == tester.test.otherwise) return *is == asksIs;
    // All that is left to ask is whether it is null.
    tester.test = {.condition = tester.test.otherwise ? kEqual : kNotEqual};
    tester.subject = nullptr;
    tester.checksNull = false;
    Node* object = tester.inputs[0];
    tester.inputs = graph_.makeArray<Node*>(2);
    tester.inputs[0] = object;
    tester.inputs[1] = graph_.constant(Kind::kReference, 0);
    return decide(tester);
  }
  if (tester.operandKind != Kind::kReference) return decideIntegers(tester);
  const std::optional<bool> same = decideReferences(*tester.inputs[0], *tester.inputs[1]);
  return same ? std::optional(*same == asksIs) : std::nullopt;
}

}  // namespace breve::jit
