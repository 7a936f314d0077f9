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
  const size_t side = node.inputs[0]->isBinary(kShiftLeft) ? 0 : 1;
  const Node* up = node.inputs[side];
  const Node* down = node.inputs[1 - side];
  const bool matches =
      up->isBinary(kShiftLeft) && down->isBinary(kShiftRightUnsigned) &&
      up->inputs[0] == down->inputs[0] && up->inputs[1]->isConstant() &&
      down->inputs[1]->isConstant(32 * slotCount(node.kind) - up->inputs[1]->bits());
  return matches ? up : nullptr;
}

// Of operands that these functions look through.
constexpr int kDeepestOperand = 3;

// How many of the lowest bits are sure to be zero.
int trailingZerosOf(const Node& node, int depth = 0) {
  if (node.isConstant()) return std::countr_zero(static_cast<uint64_t>(node.bits()));
  if (depth == kDeepestOperand) return 0;
  const auto ofInput = [&](size_t i) { return trailingZerosOf(*node.inputs[i], depth + 1); };
  if (isWidenedInt(node)) return ofInput(0);
  if (node.isBinary(kAdd)) return std::min(ofInput(0), ofInput(1));
  if (node.isBinary(kMultiply)) return ofInput(0) + ofInput(1);
  if (!node.isBinary(kShiftLeft) || !node.inputs[1]->isConstant()) return 0;
  return ofInput(0) + static_cast<int>(node.inputs[1]->bits() & (32 * slotCount(node.kind) - 1));
}

// Whether the low half of this long can be computed from ints alone.
bool isMadeOfInts(const Node& node, int depth = 0) {
  if (node.isConstant() || isWidenedInt(node)) return true;
  if (!node.is<op::Binary>() || depth == kDeepestOperand) return false;
  const BinaryOperation operation = node.as<op::Binary>().operation;
  const Node& right = *node.inputs[1];
  if (!isMadeOfInts(*node.inputs[0], depth + 1)) return false;
  if (operation == kShiftLeft) return right.isConstant() && (right.bits() & 63) < 32;
  return (operation <= kMultiply || (operation >= kAnd && operation <= kXor)) &&
         isMadeOfInts(right, depth + 1);
}

// Null unless the node is a constant Class.
const Class* classIn(const Node& node) {
  return node.is<op::ClassConstant>() ? node.as<op::ClassConstant>().type : nullptr;
}

}  // namespace

Node* Reducer::binary(const Node& like, BinaryOperation operation, Node* left, int64_t right) {
  const bool isShift =
      (operation >= kShiftLeft && operation <= kShiftRightUnsigned) || operation == kRotateLeft;
  return add(graph_.newNode(
      op::Binary{operation},
      {current(left), graph_.constant(isShift ? Kind::kInt : like.kind, right)}, like.origin()));
}

Node* Reducer::foldMask(Node& node, int64_t mask) {
  Node* value = node.inputs[0];
  const int width = std::bit_width(static_cast<uint64_t>(mask));
  if (trailingZerosOf(*value) >= width) return graph_.constant(node.kind, 0);
  if (mask == -1 ||
      (std::has_single_bit(static_cast<uint64_t>(mask) + 1) && rangeOf(*value).isWithin({0, mask})))
    return value;
  if (value->isBinary(kAnd) && value->inputs[1]->isConstant())
    return binary(node, kAnd, value->inputs[0], mask & value->inputs[1]->bits());
  // As in a check of alignment, which then no longer depends on an element's index.
  for (size_t side = 0; side < 2 && value->isBinary(kAdd); ++side) {
    if (trailingZerosOf(*value->inputs[side]) >= width)
      return binary(node, kAnd, value->inputs[1 - side], mask);
  }
  return nullptr;
}

Node* Reducer::foldWithConstant(Node& node, int64_t constant) {
  Node* left = node.inputs[0];
  const BinaryOperation operation = node.as<op::Binary>().operation;
  const auto bits = static_cast<uint64_t>(constant);
  const bool isPowerOfTwo = constant > 0 && std::has_single_bit(bits);
  const auto range = [&] { return rangeOf(*left); };
  const Node* inner =
      left->isBinary(operation) && left->inputs[1]->isConstant() ? left->inputs[1] : nullptr;
  switch (operation) {
    case kSubtract: return binary(node, kAdd, left, java::negate(constant));
    case kAdd:
      if (inner != nullptr)
        return binary(node, kAdd, left->inputs[0], static_cast<int64_t>(bits + inner->bits()));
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
    case kAnd: return foldMask(node, constant);
    case kShiftLeft:
    case kShiftRight:
    case kShiftRightUnsigned:
    case kOr:
    case kXor: return constant == 0 ? left : nullptr;
    default: return nullptr;
  }
}

Node* Reducer::fold(const op::Binary& binary, Node& node) {
  if (isFloat(node.kind)) return nullptr;
  const BinaryOperation operation = binary.operation;
  if (commutes(operation) && node.inputs[0]->isConstant())
    std::swap(node.inputs[0], node.inputs[1]);
  const Node& left = *node.inputs[0];
  const Node& right = *node.inputs[1];
  if (left.isConstant() && right.isConstant()) {
    const auto value = node.kind == Kind::kInt
                           ? evaluate(operation, static_cast<int32_t>(left.bits()),
                                      static_cast<int32_t>(right.bits()))
                           : evaluate(operation, left.bits(), right.bits());
    return value ? graph_.constant(node.kind, *value) : nullptr;
  }
  if (right.isConstant()) return foldWithConstant(node, right.bits());
  if (&left == &right && (operation == kSubtract || operation == kXor))
    return graph_.constant(node.kind, 0);
  if (operation == kSubtract && left.isBinary(kAdd) && left.inputs[0] == &right)
    return current(left.inputs[1]);
  const Node* rotation = operation == kOr ? rotationIn(node) : nullptr;
  return rotation == nullptr
             ? nullptr
             : this->binary(node, kRotateLeft, rotation->inputs[0], rotation->inputs[1]->bits());
}

Node* Reducer::fold(const op::Unary& unary, Node& node) {
  Node* input = node.inputs[0];
  if (isFloat(input->kind)) return nullptr;
  const bool isAbsolute = unary.operation == UnaryOperation::kAbsolute;
  if (isAbsolute && rangeOf(*input).low >= 0) return input;
  if (!input->isConstant()) return nullptr;
  const auto bits = static_cast<uint64_t>(input->bits());
  const int width = 32 * static_cast<int>(slotCount(input->kind));
  const uint64_t own = width == 32 ? static_cast<uint32_t>(bits) : bits;
  const auto result = [&](int64_t value) { return graph_.constant(node.kind, value); };
  switch (unary.operation) {
    case UnaryOperation::kNegate:
    case UnaryOperation::kAbsolute: return result(java::negate(input->bits()));
    case UnaryOperation::kBitCount: return result(std::popcount(own));
    case UnaryOperation::kLeadingZeros: return result(width - std::bit_width(own));
    case UnaryOperation::kTrailingZeros: return result(std::min(width, std::countr_zero(own)));
    default: return nullptr;
  }
}

// The operand is made of ints, or is the distance of a shift.
Node* Reducer::foldToInt(const Node& convert, Node* wide) {
  if (wide->isConstant()) return graph_.constant(Kind::kInt, wide->bits());
  if (isWidenedInt(*wide)) return current(wide->inputs[0]);
  Node* left = foldToInt(convert, wide->inputs[0]);
  Node* right = foldToInt(convert, wide->inputs[1]);
  return add(graph_.newNode(wide->as<op::Binary>(), {left, right}, convert.origin()));
}

Node* Reducer::fold(const op::Convert& convert, Node& node) {
  const Node& input = *node.inputs[0];
  const Kind to = convert.result;
  if (input.kind == Kind::kLong && to == Kind::kInt && isMadeOfInts(input))
    return foldToInt(node, node.inputs[0]);
  if (!input.isConstant() || isFloat(input.kind)) return nullptr;
  if (to == Kind::kFloat)
    return graph_.constant(to, std::bit_cast<int32_t>(static_cast<float>(input.bits())));
  if (to == Kind::kDouble)
    return graph_.constant(to, std::bit_cast<int64_t>(static_cast<double>(input.bits())));
  return graph_.constant(to, input.bits());
}

Node* Reducer::fold(const op::Narrow& narrow, Node& node) {
  Node* input = node.inputs[0];
  if (input->isConstant())
    return graph_.constant(Kind::kInt,
                           narrowResult(narrow.type, static_cast<int32_t>(input->bits())));
  return rangeOf(*input).isWithin(Range::of(narrow.type)) ? input : nullptr;
}

Node* Reducer::fold(const op::MoveBits& move, Node& node) {
  const Node& input = *node.inputs[0];
  if (input.is<op::MoveBits>()) return current(input.inputs[0]);
  return input.isConstant() ? graph_.constant(move.result, input.bits()) : nullptr;
}

Node* Reducer::fold(const op::TestValue& /*test*/, Node& node) {
  const std::optional<bool> outcome = decide(node);
  return outcome ? graph_.constant(Kind::kInt, *outcome ? 1 : 0) : nullptr;
}

Node* Reducer::fold(const op::ArrayLength& /*length*/, Node& node) {
  const Node& array = *node.inputs[0];
  if (array.is<op::NewArray>()) return current(array.inputs[0]);
  Object* object = Inquiry::objectOf(array);
  // Dead code may take any object for an array.
  return object != nullptr && object->type->isArray()
             ? graph_.constant(Kind::kInt, object->asArray()->length)
             : nullptr;
}

Node* Reducer::fold(const op::ClassOf& /*classOf*/, Node& node) {
  const Type known = typeOf(*node.inputs[0]);
  return known.isExact ? inquiry_.classConstant(*known.type) : nullptr;
}

Node* Reducer::fold(const op::MirroredClass& /*mirrored*/, Node& node) {
  const Class* type = Inquiry::mirroredBy(*node.inputs[0]);
  return type == nullptr ? nullptr : inquiry_.classConstant(*type);
}

Node* Reducer::fold(const op::MirrorOf& /*mirrorOf*/, Node& node) {
  const Class* type = classIn(*node.inputs[0]);
  return type == nullptr ? nullptr : inquiry_.mirrorConstant(*type);
}

Node* Reducer::fold(const op::ComponentOf& /*componentOf*/, Node& node) {
  const Class* type = classIn(*node.inputs[0]);
  return type == nullptr || !type->isArray() ? nullptr : inquiry_.classConstant(*type->component);
}

Node* Reducer::fold(const op::ClassByte& byte, Node& node) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(classIn(*node.inputs[0]));
  return bytes == nullptr ? nullptr : graph_.constant(Kind::kInt, bytes[byte.offset]);
}

// The operation is copied, as folding may change the node.
Node* Reducer::fold(Node& node) {
  return visitOperation([&](auto typed) { return this->fold(typed, node); }, node.operation);
}

}  // namespace breve::jit
