// The bounds of ints and longs, from how they are computed and from the tests that they have
// passed.
#include <bit>

#include "jit/optimizer/reducer.h"

namespace breve::jit {
namespace {

// Keeps a question constant in time.
constexpr int kDeepestRange = 5;

using Exact = __int128;

// Nothing is known of a result that may wrap around.
Range rangeWithin(Kind kind, Exact low, Exact high) {
  const Range whole = Range::of(kind);
  if (low < whole.low || high > whole.high) return whole;
  return {static_cast<int64_t>(low), static_cast<int64_t>(high)};
}

Range rangeOfProduct(Kind kind, Range left, Exact rightLow, Exact rightHigh) {
  const auto [low, high] = std::minmax(
      {left.low * rightLow, left.low * rightHigh, left.high * rightLow, left.high * rightHigh});
  return rangeWithin(kind, low, high);
}

Range rangeOfShift(BinaryOperation operation, Kind kind, Range value, Range distances) {
  const int width = kind == Kind::kInt ? 32 : 64;
  const int64_t distance = distances.low == distances.high ? distances.low & (width - 1) : 0;
  const bool isLeft = operation == BinaryOperation::kShiftLeft;
  if (distance == 0) return !isLeft && value.low >= 0 ? Range{0, value.high} : Range::of(kind);
  if (isLeft) return rangeOfProduct(kind, value, Exact{1} << distance, Exact{1} << distance);
  if (operation == BinaryOperation::kShiftRightUnsigned && value.low < 0)
    return {0, Range::of(kind).high >> (distance - 1)};
  return {value.low >> distance, value.high >> distance};
}

Range rangeOfBinary(BinaryOperation operation, Kind kind, Range left, Range right) {
  using enum BinaryOperation;
  const Range whole = Range::of(kind);
  switch (operation) {
    case kAdd: return rangeWithin(kind, Exact{left.low} + right.low, Exact{left.high} + right.high);
    case kSubtract:
      return rangeWithin(kind, Exact{left.low} - right.high, Exact{left.high} - right.low);
    case kMultiply: return rangeOfProduct(kind, left, right.low, right.high);
    case kAnd:
      if (left.low < 0 && right.low < 0) return whole;
      return {0, std::min(left.low < 0 ? right.high : left.high,
                          right.low < 0 ? left.high : right.high)};
    case kOr:
    case kXor:
      if (left.low < 0 || right.low < 0) return whole;
      return {0, static_cast<int64_t>(
                     std::bit_ceil(static_cast<uint64_t>(left.high | right.high) + 1) - 1)};
    case kShiftLeft:
    case kShiftRight:
    case kShiftRightUnsigned: return rangeOfShift(operation, kind, left, right);
    case kRemainder:
      return right.low <= 0 ? whole : Range{left.low >= 0 ? 0 : 1 - right.high, right.high - 1};
    case kDivide: return right.low > 0 && left.low >= 0 ? Range{0, left.high / right.low} : whole;
    case kMinimum: return {std::min(left.low, right.low), std::min(left.high, right.high)};
    case kMaximum: return {std::max(left.low, right.low), std::max(left.high, right.high)};
    default: return whole;
  }
}

// What an operation's declaration tells of its result.
Range declaredRange(const Node& node) {
  if (node.kind == Kind::kLong) return Range::of(Kind::kLong);
  const auto rangeOf = []<typename Op>(const Op& typed) -> Range {
    if constexpr (std::is_same_v<Op, op::ArrayLength>) return {0, INT32_MAX - 2};
    if constexpr (std::is_same_v<Op, op::TestValue>) return {0, 1};
    if constexpr (std::is_same_v<Op, op::Compare>) return {-1, 1};
    if constexpr (std::is_same_v<Op, op::ClassConstant>) return {1, INT32_MAX};
    if constexpr (std::is_same_v<Op, op::Phi>) return typed.range;
    if constexpr (std::is_same_v<Op, op::Narrow>) return Range::of(typed.type);
    if constexpr (std::is_same_v<Op, op::Load>) return Range::of(typed.place.type);
    if constexpr (std::is_same_v<Op, op::Atomic>) {
      if (typed.action == op::Atomic::Action::kCompareAndSet) return {0, 1};
    }
    if constexpr (std::is_same_v<Op, op::Unary>) {
      using enum UnaryOperation;
      if (typed.operation >= kBitCount && typed.operation <= kTrailingZeros) return {0, 64};
    }
    if constexpr (requires { typed.method; }) return Range::of(typed.method->result);
    return {};
  };
  return visitOperation(rangeOf, node.operation);
}

// Given that the value stands in this relation to one in the range `other`.
Range bounded(Range range, Condition condition, Range other) {
  using enum Condition;
  if (isUnsigned(condition)) {
    if (other.low < 0 || (condition != kBelow && condition != kBelowOrEqual)) return range;
    range.low = std::max<int64_t>(range.low, 0);
  }
  if (condition == kNotEqual) return range;
  const bool isStrict = condition == kLess || condition == kGreater || condition == kBelow;
  if (condition != kGreater && condition != kGreaterOrEqual)
    range.high = std::min(range.high, other.high - (isStrict && other.high != INT64_MIN ? 1 : 0));
  if (condition == kEqual || condition == kGreater || condition == kGreaterOrEqual)
    range.low = std::max(range.low, other.low + (isStrict && other.low != INT64_MAX ? 1 : 0));
  return range;
}

}  // namespace

Range Reducer::structuralRange(const Node& node, int depth) const {
  if (node.is<op::Convert>() && !isFloat(node.inputs[0]->kind)) {
    const Range from = depth == kDeepestRange ? Range::of(node.inputs[0]->kind)
                                              : rangeOf(*node.inputs[0], depth + 1);
    return rangeWithin(node.kind, from.low, from.high);
  }
  if (const auto* unary = node.tryAs<op::Unary>();
      unary != nullptr && unary->operation == UnaryOperation::kAbsolute && depth < kDeepestRange) {
    const Range from = rangeOf(*node.inputs[0], depth + 1);
    return rangeWithin(node.kind, 0, std::max(-Exact{from.low}, Exact{from.high}));
  }
  if (!node.is<op::Binary>()) return declaredRange(node);
  if (depth == kDeepestRange) return Range::of(node.kind);
  return rangeOfBinary(node.as<op::Binary>().operation, node.kind,
                       rangeOf(*node.inputs[0], depth + 1), rangeOf(*node.inputs[1], depth + 1));
}

Range Reducer::rangeOf(const Node& node, int depth) const {
  if (node.isConstant()) return {node.bits(), node.bits()};
  Range range = structuralRange(node, depth);
  forEachFact(node, [&](const Fact& fact) {
    range = bounded(range, fact.test.condition,
                    fact.other->isConstant() ? rangeOf(*fact.other)
                                             : structuralRange(*fact.other, kDeepestRange));
  });
  return range.low <= range.high ? range : Range::of(node.kind);  // in dead code
}

}  // namespace breve::jit
