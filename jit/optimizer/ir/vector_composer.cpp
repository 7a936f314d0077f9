// Arithmetic and conversions. The tricks with bits are in Warren's "Hacker's Delight".
#include "jit/optimizer/ir/vector_composer.h"

#include <bit>

#include "jit/assembler/vector_assembler.h"
#include "jit/assembler/widths.h"

namespace breve::jit {
namespace {

using enum VectorOperation;
using enum BasicType;

int64_t signBitOf(VectorShape shape) { return INT64_MIN >> (64 - shape.laneBits()); }
int64_t lowBits(uint32_t count) { return static_cast<int64_t>(UINT64_MAX >> (64 - count)); }

// 0x5555..., 0x3333..., 0x0f0f... and so on: the lower of each two groups of `width` bits.
int64_t evenGroups(uint32_t width) {
  return static_cast<int64_t>(UINT64_MAX / ((uint64_t{1} << width) + 1));
}

BasicType wider(BasicType lane) { return VectorShape::integerOfShift(sizeShift(lane) + 1); }

VectorOperation shiftOfAll(VectorOperation shift) {
  if (shift == kShiftLeft) return kShiftAllLeft;
  return shift == kShiftRight ? kShiftAllRight : kShiftAllRightUnsigned;
}

}  // namespace

std::optional<int64_t> constantLaneOf(const Node& vector, VectorShape shape) {
  if (asInstruction(vector, kZero) != nullptr) return 0;
  const VectorInstruction* broadcast = asInstruction(vector, kBroadcast);
  if (broadcast == nullptr || !vector.inputs[0]->isConstant()) return std::nullopt;
  const int64_t bits = storedConstant(broadcast->shape.lane, vector.inputs[0]->bits());
  const bool fits = bits == -1 || broadcast->shape.laneBits() == shape.laneBits();
  return fits ? std::optional(bits) : std::nullopt;
}

Node* VectorComposer::instruction(const VectorInstruction& instruction, Inputs inputs) {
  return VectorAssembler::has(instruction) ? add(op::Vector{instruction}, inputs) : nullptr;
}

Node* VectorComposer::scalar(BinaryOperation operation, Node* left, Node* right) {
  const bool addsNothing = operation <= BinaryOperation::kSubtract && right != nullptr &&
                           !isFloat(right->kind) && right->isConstant(0);
  return addsNothing ? left : add(op::Binary{operation}, {left, right});
}

Node* VectorComposer::scalar(BinaryOperation operation, Node* left, int64_t right) {
  if (left == nullptr) return nullptr;
  const bool shifts =
      operation >= BinaryOperation::kShiftLeft && operation <= BinaryOperation::kShiftRightUnsigned;
  if (right == 0 && shifts) return left;
  return scalar(operation, left, graph_.constant(shifts ? Kind::kInt : left->kind, right));
}

Node* VectorComposer::scalarAs(Kind kind, Node* value) {
  if (value == nullptr || value->kind == kind) return value;
  if (value->isConstant() && !isFloat(kind) && !isFloat(value->kind))
    return graph_.constant(kind, value->bits());
  return add(op::Convert{kind}, {value});
}

Node* VectorComposer::constant(VectorShape shape, int64_t bits) {
  return broadcast(shape, graph_.constant(Kind::kLong, bits));
}

Node* VectorComposer::broadcast(VectorShape shape, Node* value) {
  if (value != nullptr && value->isConstant()) {
    const int64_t bits = storedConstant(shape.lane, value->bits());
    // These two look the same in lanes of any type, so one register serves them all.
    if (bits == 0) return instruction({kZero, shape.viewedAs(kByte)}, {});
    if (bits == -1 && shape.bytes() >= sizeof(int32_t)) shape = shape.viewedAs(kInt);
    value = graph_.constant(storedKind(shape.lane), bits);
  }
  return instruction({kBroadcast, shape.integral()}, {value});
}

Node* VectorComposer::binary(VectorOperation operation, VectorShape shape, Node* left,
                             Node* right) {
  if (left == nullptr || right == nullptr) return nullptr;
  const std::optional<int64_t> fixed = constantLaneOf(*right, shape);
  if (operation == kAnd && constantLaneOf(*left, shape) == -1) return right;
  if (operation == kAnd && fixed == -1) return left;
  if (operation >= kShiftLeft && fixed)
    return shift(operation, shape, left, *fixed & (shape.laneBits() - 1));
  if (Node* direct = instruction({operation, shape}, {left, right})) return direct;
  if (operation >= kMinimum && operation <= kMaximumUnsigned)
    return extremum(operation, shape, left, right);
  if (shape.isOfFloats() || shape.bytes() > VectorAssembler::size()) return nullptr;
  if (operation == kMultiply) return multiplyInParts(shape, left, right);
  if (operation >= kShiftLeft) return shiftEach(operation, shape, left, right);
  return operation >= kAddSaturating ? saturate(operation, shape, left, right) : nullptr;
}

Node* VectorComposer::multiplyInParts(VectorShape shape, Node* left, Node* right) {
  if (shape.lane == kByte) {
    const VectorShape pairs = shape.viewedAs(kShort);
    Node* even = binary(kAnd, pairs, binary(kMultiply, pairs, left, right), UINT8_MAX);
    Node* upper = shift(kShiftRightUnsigned, pairs, left, 8);
    Node* odd = binary(kMultiply, pairs, upper, binary(kAnd, pairs, right, ~UINT8_MAX));
    return binary(kOr, pairs, even, odd);
  }
  const auto product = [&](Node* first, Node* second) {
    return instruction({kMultiplyLowHalves, shape}, {first, second});
  };
  Node* first = product(shift(kShiftRightUnsigned, shape, left, 32), right);
  Node* second = product(left, shift(kShiftRightUnsigned, shape, right, 32));
  Node* upper = shift(kShiftLeft, shape, binary(kAdd, shape, first, second), 32);
  return binary(kAdd, shape, upper, product(left, right));
}

Node* VectorComposer::extremum(VectorOperation operation, VectorShape shape, Node* left,
                               Node* right) {
  const bool isMinimum = operation == kMinimum || operation == kMinimumUnsigned;
  if (shape.isOfFloats()) return floatExtremum(isMinimum, shape, left, right);
  const Condition exceeds = operation <= kMaximum ? Condition::kGreater : Condition::kAbove;
  return select(shape, compare(exceeds, shape, left, right), isMinimum ? right : left,
                isMinimum ? left : right);
}

// Java passes on a NaN, and takes -0.0 to be less than 0.0.
Node* VectorComposer::floatExtremum(bool isMinimum, VectorShape shape, Node* left, Node* right) {
  const VectorInstruction choice{isMinimum ? kPlainMinimum : kPlainMaximum, shape};
  if (constantLaneOf(*left, shape)) std::swap(left, right);
  const int64_t infinity = identityOf(kMinimum, shape);
  const std::optional<int64_t> bound = constantLaneOf(*right, shape);
  if (bound && (*bound & ~signBitOf(shape)) <= infinity && *bound != signBitOf(shape)) {
    Node* chosen = instruction(choice, {right, left});
    // Adding 0.0 changes -0.0 alone.
    return *bound == 0 && !isMinimum ? binary(kAdd, shape, chosen, right) : chosen;
  }
  // The two orders differ only for zeros and NaNs.
  Node* first = instruction(choice, {left, right});
  Node* second = instruction(choice, {right, left});
  Node* either = binary(kOr, shape, first, second);
  Node* unordered = compare(Condition::kNotEqual, shape, either, either);
  return select(shape, unordered, binary(kAdd, shape, left, right),
                isMinimum ? either : binary(kAnd, shape, first, second));
}

Node* VectorComposer::saturate(VectorOperation operation, VectorShape shape, Node* left,
                               Node* right) {
  if (operation == kSubtractSaturatingUnsigned)
    return binary(kSubtract, shape, binary(kMaximumUnsigned, shape, left, right), right);
  if (operation == kAddSaturatingUnsigned)
    return binary(kAdd, shape, binary(kMinimumUnsigned, shape, left, invert(shape, right)), right);
  if (operation > kSubtractSaturating) return nullptr;
  const bool adds = operation == kAddSaturating;
  Node* wrapped = binary(adds ? kAdd : kSubtract, shape, left, right);
  Node* changed = binary(kXor, shape, wrapped, left);
  Node* overflow = binary(kAnd, shape, changed, binary(kXor, shape, adds ? wrapped : left, right));
  Node* sign = shift(kShiftRight, shape, left, shape.laneBits() - 1);
  Node* limit = binary(kXor, shape, sign, ~signBitOf(shape));
  return select(shape, compare(Condition::kLess, shape, overflow, constant(shape, 0)), limit,
                wrapped);
}

Node* VectorComposer::extendSign(VectorShape shape, Node* shifted, Node* shiftedSign) {
  return binary(kSubtract, shape, binary(kXor, shape, shifted, shiftedSign), shiftedSign);
}

Node* VectorComposer::shift(VectorOperation operation, VectorShape shape, Node* value,
                            uint32_t distance) {
  if (distance == 0 || value == nullptr) return value;
  const VectorInstruction direct{.operation = shiftOfAll(operation),
                                 .shape = shape,
                                 .distance = static_cast<uint8_t>(distance)};
  if (Node* shifted = instruction(direct, {value})) return shifted;
  if (operation == kShiftRight) {
    Node* shifted = shift(kShiftRightUnsigned, shape, value, distance);
    return extendSign(shape, shifted,
                      constant(shape, int64_t{1} << (shape.laneBits() - 1 - distance)));
  }
  if (shape.lane != kByte) return nullptr;
  return binary(kAnd, shape, shift(operation, shape.viewedAs(kShort), value, distance),
                operation == kShiftLeft ? UINT8_MAX << distance : UINT8_MAX >> distance);
}

// The even and the odd lanes take turns in lanes that are twice as wide.
Node* VectorComposer::shiftEach(VectorOperation operation, VectorShape shape, Node* value,
                                Node* distances) {
  if (operation == kShiftRight) {
    Node* shifted = binary(kShiftRightUnsigned, shape, value, distances);
    Node* sign = constant(shape, signBitOf(shape));
    return extendSign(shape, shifted, binary(kShiftRightUnsigned, shape, sign, distances));
  }
  if (shape.lane == kLong) return nullptr;
  const VectorShape pairs = shape.viewedAs(wider(shape.lane));
  const auto shiftPart = [&](int64_t part, Node* itsDistances) {
    Node* shifted = binary(operation, pairs, binary(kAnd, pairs, value, part), itsDistances);
    return binary(kAnd, pairs, shifted, part);
  };
  const int64_t low = lowBits(shape.laneBits());
  Node* even = shiftPart(low, binary(kAnd, pairs, distances, low));
  Node* odd = shiftPart(~low, shift(kShiftRightUnsigned, pairs, distances, shape.laneBits()));
  return binary(kOr, pairs, even, odd);
}

Node* VectorComposer::rotateLeft(VectorShape shape, Node* value, Node* distances) {
  if (distances == nullptr) return nullptr;
  const int64_t last = shape.laneBits() - 1;
  const std::optional<int64_t> fixed = constantLaneOf(*distances, shape);
  Node* up = fixed ? distances : binary(kAnd, shape, distances, last);
  Node* down = fixed ? constant(shape, -(*fixed & last))
                     : binary(kAnd, shape, unary(UnaryOperation::kNegate, shape, distances), last);
  Node* upper = binary(kShiftLeft, shape, value, up);
  return binary(kOr, shape, upper, binary(kShiftRightUnsigned, shape, value, down));
}

Node* VectorComposer::countBits(VectorShape shape, Node* value) {
  if (Node* direct = instruction({kBitCount, shape}, {value})) return direct;
  Node* ofBytes = instruction({kBitCount, shape.viewedAs(kByte)}, {value});
  Node* counts = ofBytes != nullptr ? ofBytes : value;
  const VectorShape words = shape.viewedAs(kLong);
  for (uint32_t width = ofBytes != nullptr ? 8 : 1; width < shape.laneBits(); width *= 2) {
    Node* even = binary(kAnd, words, counts, evenGroups(width));
    Node* odd = shift(kShiftRightUnsigned, words, counts, width);
    counts = binary(kAdd, words, even, binary(kAnd, words, odd, evenGroups(width)));
  }
  return counts;
}

Node* VectorComposer::countLeadingZeros(VectorShape shape, Node* value) {
  if (Node* direct = instruction({kLeadingZeros, shape}, {value})) return direct;
  for (uint32_t distance = 1; distance < shape.laneBits(); distance *= 2)
    value = binary(kOr, shape, value, shift(kShiftRightUnsigned, shape, value, distance));
  return countBits(shape, invert(shape, value));
}

Node* VectorComposer::unary(UnaryOperation operation, VectorShape shape, Node* value) {
  const VectorShape bytes = shape.viewedAs(kByte);
  switch (operation) {
    case UnaryOperation::kNegate:
      if (shape.isOfFloats()) return binary(kXor, shape, value, signBitOf(shape));
      if (const auto fixed = value == nullptr ? std::nullopt : constantLaneOf(*value, shape))
        return constant(shape, wrappingNegation(*fixed));
      return binary(kSubtract, shape, constant(shape, 0), value);
    case UnaryOperation::kAbsolute:
      if (Node* direct = instruction({kAbsolute, shape}, {value})) return direct;
      if (shape.isOfFloats()) return binary(kAnd, shape, value, ~signBitOf(shape));
      return binary(kMaximum, shape, value, unary(UnaryOperation::kNegate, shape, value));
    case UnaryOperation::kSquareRoot: return instruction({kSquareRoot, shape}, {value});
    case UnaryOperation::kBitCount: return countBits(shape, value);
    case UnaryOperation::kLeadingZeros: return countLeadingZeros(shape, value);
    case UnaryOperation::kTrailingZeros: {
      Node* below = binary(kAdd, shape, value, -1);
      return countBits(shape, binary(kAnd, shape, below, invert(shape, value)));
    }
    case UnaryOperation::kReverseBytes: {
      if (shape.lane == kByte) return value;
      Node* indices = binary(kXor, bytes, laneNumbers(bytes), shape.laneBits() / 8 - 1);
      Node* inHalves = instruction({kPermuteInHalves, bytes}, {value, indices});
      return inHalves != nullptr ? inHalves : permute(bytes, value, indices);
    }
    default: return nullptr;
  }
}

Node* VectorComposer::reverseBits(VectorShape shape, Node* value) {
  const VectorShape words = shape.viewedAs(kLong);
  for (uint32_t width = 1; width < 8; width *= 2) {
    Node* even = shift(kShiftLeft, words, binary(kAnd, words, value, evenGroups(width)), width);
    Node* odd = shift(kShiftRightUnsigned, words, value, width);
    value = binary(kOr, words, even, binary(kAnd, words, odd, evenGroups(width)));
  }
  return unary(UnaryOperation::kReverseBytes, shape, value);
}

Node* VectorComposer::addProduct(VectorShape shape, Node* addend, Node* left, Node* right) {
  return instruction({kAddProduct, shape}, {addend, left, right});
}

// Java gives zero for a NaN, and the greatest integer for what is too large (JVMS 2.8).
Node* VectorComposer::truncate(BasicType from, VectorShape to, Node* value) {
  const VectorShape source = to.with(from);
  Node* ordered = resizeMask(from, to, compare(Condition::kEqual, source, value, value));
  const double beyond = to.lane == kInt ? 0x1p31 : 0x1p63;
  Node* limit = constant(source, from == kFloat ? std::bit_cast<int32_t>(static_cast<float>(beyond))
                                                : std::bit_cast<int64_t>(beyond));
  Node* exceeds = resizeMask(from, to, compare(Condition::kGreaterOrEqual, source, value, limit));
  Node* truncated = instruction({kTruncate, to, from}, {value});
  return binary(kAnd, to, binary(kXor, to, truncated, exceeds), ordered);
}

Node* VectorComposer::convert(BasicType from, VectorShape to, Node* value) {
  if (from == to.lane || value == nullptr) return value;
  if (Node* direct = instruction({kConvert, to, from}, {value})) return direct;
  const auto through = [&](BasicType lane) -> Node* {
    if (lane == from || lane == to.lane) return nullptr;
    return convert(lane, to, convert(from, to.with(lane), value));
  };
  if (to.isOfFloats()) {
    if (from == kInt) return to.lane == kDouble ? through(kLong) : nullptr;
    return sizeShift(from) < sizeShift(kInt) ? through(kInt) : nullptr;
  }
  if (!isFloat(kindOf(from))) {
    const uint32_t size = sizeShift(from);
    return through(VectorShape::integerOfShift(size < sizeShift(to.lane) ? size + 1 : size - 1));
  }
  if (sizeShift(to.lane) < sizeShift(kInt)) return through(kInt);
  return VectorAssembler::has({kTruncate, to, from}) ? truncate(from, to, value)
         : to.lane == kLong                          ? through(kDouble)
                                                     : nullptr;
}

Node* VectorComposer::widenUnsigned(BasicType from, VectorShape to, Node* value) {
  if (sizeShift(from) >= sizeShift(to.lane)) return convert(from, to, value);
  Node* direct = from == kByte    ? instruction({kWidenBytes, to}, {value})
                 : from == kShort ? instruction({kConvert, to, kChar}, {value})
                                  : nullptr;
  return direct != nullptr
             ? direct
             : binary(kAnd, to, convert(from, to, value), lowBits(to.with(from).laneBits()));
}

}  // namespace breve::jit
