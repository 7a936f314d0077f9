// Constant folding, algebraic identities and strength reduction.
#include <bit>

#include "jit/optimizer/reducer.h"
#include "vm/execution/arithmetic.h"
#include "vm/execution/instructions.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;

template <typename T>
std::optional<int64_t> evaluate(BinaryOperation operation, T left, T right) {
  using Bits = std::make_unsigned_t<T>;
  const auto a = static_cast<Bits>(left);
  const auto b = static_cast<Bits>(right);
  const auto distance = static_cast<int>(b % (8 * sizeof(T)));
  switch (operation) {
    case kAdd: return a + b;
    case kSubtract: return a - b;
    case kMultiply: return a * b;
    case kDivide: return right == 0 ? std::nullopt : std::optional(java::divide(left, right));
    case kRemainder: return right == 0 ? std::nullopt : std::optional(java::remainder(left, right));
    case kShiftLeft: return a << distance;
    case kShiftRight: return left >> distance;
    case kShiftRightUnsigned: return a >> distance;
    case kAnd: return a & b;
    case kOr: return a | b;
    case kXor: return a ^ b;
    case kRotateLeft: return std::rotl(a, distance);
    case kRotateRight: return std::rotr(a, distance);
    case kMultiplyHigh: return std::nullopt;
    case kMinimum: return std::min(left, right);
    case kMaximum: return std::max(left, right);
  }
}

// Of `x << n | x >>> width - n`, the left shift.
const Node* rotationIn(const Node& node) {
  const auto [up, down] =
      std::minmax(node.inputs[0], node.inputs[1],
                  [](const Node* a, const Node* b) { return a->variant < b->variant; });
  const bool matches =
      up->isBinary(kShiftLeft) && down->isBinary(kShiftRightUnsigned) &&
      up->inputs[0] == down->inputs[0] && up->inputs[1]->isConstant() &&
      down->inputs[1]->isConstant(32 * slotCount(node.kind) - up->inputs[1]->value);
  return matches ? up : nullptr;
}

}  // namespace

Node* Reducer::binary(const Node& like, BinaryOperation operation, Node* left, int64_t right) {
  const bool isShift =
      (operation >= kShiftLeft && operation <= kShiftRightUnsigned) || operation == kRotateLeft;
  const Node model{.op = Op::kBinary,
                   .kind = like.kind,
                   .variant = static_cast<uint8_t>(operation),
                   .bci = like.bci,
                   .scope = like.scope};
  return add(graph_.newNode(
      model, {current(left), graph_.constant(isShift ? Kind::kInt : like.kind, right)}));
}

Node* Reducer::foldWithConstant(Node& node, int64_t constant) {
  Node* left = node.inputs[0];
  const BinaryOperation operation = node.binary();
  const auto bits = static_cast<uint64_t>(constant);
  const bool isPowerOfTwo = constant > 0 && std::has_single_bit(bits);
  const auto range = [&] { return node.kind == Kind::kInt ? rangeOf(*left) : Range{}; };
  const Node* inner =
      left->isBinary(operation) && left->inputs[1]->isConstant() ? left->inputs[1] : nullptr;
  switch (operation) {
    case kSubtract: return binary(node, kAdd, left, java::negate(constant));
    case kAdd:
      if (inner != nullptr)
        return binary(node, kAdd, left->inputs[0], static_cast<int64_t>(bits + inner->value));
      return constant == 0 ? left : nullptr;
    case kMultiply:
      if (constant == 0) return node.inputs[1];
      return isPowerOfTwo ? binary(node, kShiftLeft, left, std::countr_zero(bits)) : nullptr;
    case kDivide:
      return isPowerOfTwo && range().low >= 0
                 ? binary(node, kShiftRight, left, std::countr_zero(bits))
                 : nullptr;
    case kRemainder:
      return isPowerOfTwo && range().low >= 0 ? binary(node, kAnd, left, constant - 1) : nullptr;
    case kAnd:
      if (constant == 0) return node.inputs[1];
      if (constant == -1 || (std::has_single_bit(bits + 1) && range().isWithin({0, constant})))
        return left;
      return inner != nullptr ? binary(node, kAnd, left->inputs[0], constant & inner->value)
                              : nullptr;
    case kShiftLeft:
    case kShiftRight:
    case kShiftRightUnsigned:
    case kOr:
    case kXor: return constant == 0 ? left : nullptr;
    default: return nullptr;
  }
}

Node* Reducer::foldBinary(Node& node) {
  if (isFloat(node.kind)) return nullptr;
  const BinaryOperation operation = node.binary();
  if (commutes(operation) && node.inputs[0]->isConstant())
    std::swap(node.inputs[0], node.inputs[1]);
  const Node& left = *node.inputs[0];
  const Node& right = *node.inputs[1];
  if (left.isConstant() && right.isConstant()) {
    const auto value = node.kind == Kind::kInt
                           ? evaluate(operation, static_cast<int32_t>(left.value),
                                      static_cast<int32_t>(right.value))
                           : evaluate(operation, left.value, right.value);
    return value ? graph_.constant(node.kind, *value) : nullptr;
  }
  if (right.isConstant()) return foldWithConstant(node, right.value);
  if (&left == &right && (operation == kSubtract || operation == kXor))
    return graph_.constant(node.kind, 0);
  if (operation == kSubtract && left.isBinary(kAdd) && left.inputs[0] == &right)
    return current(left.inputs[1]);
  const Node* rotation = operation == kOr ? rotationIn(node) : nullptr;
  return rotation == nullptr
             ? nullptr
             : binary(node, kRotateLeft, rotation->inputs[0], rotation->inputs[1]->value);
}

Node* Reducer::foldConversion(const Node& node) {
  Node* input = node.inputs[0];
  if (input->op == Op::kConvert && input->operandKind == Kind::kInt && input->kind == Kind::kLong &&
      node.kind == Kind::kInt) {
    return current(input->inputs[0]);
  }
  if (!input->isConstant() || isFloat(input->kind)) return nullptr;
  if (node.kind == Kind::kFloat)
    return graph_.constant(node.kind, std::bit_cast<int32_t>(static_cast<float>(input->value)));
  if (node.kind == Kind::kDouble)
    return graph_.constant(node.kind, std::bit_cast<int64_t>(static_cast<double>(input->value)));
  return graph_.constant(node.kind, input->value);
}

Node* Reducer::fold(Node& node) {
  Node* input = node.inputs[0];
  switch (node.op) {
    case Op::kBinary: return foldBinary(node);
    case Op::kConvert: return foldConversion(node);
    case Op::kMoveBits:
      if (input->op == Op::kMoveBits) return current(input->inputs[0]);
      return input->isConstant() ? graph_.constant(node.kind, input->value) : nullptr;
    case Op::kNarrow:
      if (input->isConstant())
        return graph_.constant(Kind::kInt,
                               narrowResult(node.memoryType, static_cast<int32_t>(input->value)));
      return rangeOf(*input).isWithin(Range::of(node.memoryType)) ? input : nullptr;
    case Op::kUnary:
      if (node.unary() != UnaryOperation::kNegate || isFloat(node.kind) || !input->isConstant())
        return nullptr;
      return graph_.constant(node.kind, java::negate(input->value));
    case Op::kTest: {
      const std::optional<bool> outcome = decide(node);
      return outcome ? graph_.constant(Kind::kInt, *outcome ? 1 : 0) : nullptr;
    }
    default: return nullptr;
  }
}

}  // namespace breve::jit
