// Comparisons, and what is done with their masks. A mask is a vector on every CPU. Where the CPU
// has mask registers, a use of a comparison compares for itself, and the mask is often dead code.
#include "jit/assembler/vector_assembler.h"
#include "jit/optimizer/ir/vector_composer.h"

namespace breve::jit {
namespace {

using enum VectorOperation;
using enum BasicType;
using enum Condition;

// Of the logic between comparisons that is done on bits instead.
constexpr int kDeepestLogic = 3;

int64_t bitsOfAllLanes(VectorShape shape) {
  return static_cast<int64_t>(UINT64_MAX >> (64 - shape.lanes));
}

bool hasMaskRegisters(VectorShape shape) {
  return VectorAssembler::has({kBitsToMask, shape.integral()});
}

// Null unless the mask is straight from that instruction, with as many lanes of the same size.
const VectorInstruction* madeBy(const Node& mask, VectorOperation wanted, VectorShape shape) {
  const VectorInstruction* maker = asInstruction(mask, wanted);
  return maker != nullptr && maker->shape.integral() == shape.integral() ? maker : nullptr;
}

std::optional<BinaryOperation> logicOf(const Node& mask, VectorShape shape) {
  if (madeBy(mask, kAnd, shape) != nullptr) return BinaryOperation::kAnd;
  if (madeBy(mask, kOr, shape) != nullptr) return BinaryOperation::kOr;
  return madeBy(mask, kXor, shape) != nullptr ? std::optional(BinaryOperation::kXor) : std::nullopt;
}

bool comesFromBits(const Node& mask, VectorShape shape, int depth = 0) {
  if (madeBy(mask, kCompare, shape) != nullptr || madeBy(mask, kBitsToMask, shape) != nullptr ||
      constantLaneOf(mask, shape))
    return true;
  return depth < kDeepestLogic && logicOf(mask, shape) &&
         comesFromBits(*mask.inputs[0], shape, depth + 1) &&
         comesFromBits(*mask.inputs[1], shape, depth + 1);
}

}  // namespace

Node* VectorComposer::compareEitherWay(Condition condition, VectorShape shape, Node* left,
                                       Node* right) {
  Node* direct =
      instruction({.operation = kCompare, .shape = shape, .condition = condition}, {left, right});
  if (direct != nullptr) return direct;
  return instruction({.operation = kCompare, .shape = shape, .condition = mirrored(condition)},
                     {right, left});
}

Node* VectorComposer::compare(Condition condition, bool ifUnordered, VectorShape shape, Node* left,
                              Node* right) {
  if (shape.isOfFloats() && ifUnordered != (condition == kNotEqual)) {
    if (condition != kNotEqual)
      return invert(shape, compare(negated(condition), false, shape, left, right));
    Node* less = compare(kLess, shape, left, right);
    return binary(kOr, shape, less, compare(kGreater, shape, left, right));
  }
  if (Node* direct = compareEitherWay(condition, shape, left, right)) return direct;
  if (Node* opposite = compareEitherWay(negated(condition), shape, left, right))
    return invert(shape, opposite);
  if (condition < kBelow) return nullptr;
  // Flipping the signs turns the unsigned order into the signed one.
  const int64_t sign = INT64_MIN >> (64 - shape.laneBits());
  const auto signedCondition = static_cast<Condition>(
      static_cast<int>(condition) - static_cast<int>(kBelow) + static_cast<int>(kLess));
  left = binary(kXor, shape, left, sign);
  return compare(signedCondition, shape, left, binary(kXor, shape, right, sign));
}

Node* VectorComposer::select(VectorShape shape, Node* mask, Node* ifSet, Node* ifClear) {
  if (mask == nullptr || ifSet == nullptr || ifClear == nullptr) return nullptr;
  if (const auto fixed = constantLaneOf(*mask, shape)) return *fixed != 0 ? ifSet : ifClear;
  if (asInstruction(*mask, kXor) != nullptr && constantLaneOf(*mask->inputs[1], shape) == -1)
    return select(shape, mask->inputs[0], ifClear, ifSet);
  if (const VectorInstruction* comparison = madeBy(*mask, kCompare, shape)) {
    VectorInstruction fused = *comparison;
    fused.operation = kCompareAndSelect;
    if (Node* chosen = instruction(fused, {mask->inputs[0], mask->inputs[1], ifSet, ifClear}))
      return chosen;
  }
  if (constantLaneOf(*ifClear, shape) == 0) return binary(kAnd, shape, mask, ifSet);
  return instruction({kSelect, shape}, {mask, ifSet, ifClear});
}

Node* VectorComposer::resizeMask(BasicType from, VectorShape to, Node* mask) {
  const VectorShape source = to.with(from).integral();
  if (mask == nullptr || source == to.integral()) return mask;
  if (madeBy(*mask, kBitsToMask, source) != nullptr) return maskOf(to, mask->inputs[0]);
  return convert(source.lane, to.integral(), mask);
}

Node* VectorComposer::bitsOf(VectorShape shape, Node* mask) {
  if (mask == nullptr) return nullptr;
  const int64_t all = bitsOfAllLanes(shape);
  if (const auto fixed = constantLaneOf(*mask, shape))
    return graph_.constant(Kind::kLong, *fixed & all);
  if (madeBy(*mask, kBitsToMask, shape) != nullptr)
    return scalar(BinaryOperation::kAnd, mask->inputs[0], all);
  Node* bits = nullptr;
  if (hasMaskRegisters(shape) && comesFromBits(*mask, shape)) {
    if (const auto logic = logicOf(*mask, shape)) {
      Node* left = bitsOf(shape, mask->inputs[0]);
      return scalar(*logic, left, bitsOf(shape, mask->inputs[1]));
    }
    VectorInstruction fused = mask->as<op::Vector>().instruction;
    fused.operation = kCompareToBits;
    bits = instruction(fused, mask->inputs);
  }
  if (bits == nullptr) bits = instruction({kMaskToBits, shape.integral()}, {mask});
  if (bits == nullptr && sizeShift(shape.lane) != 0)
    return bitsOf(shape.with(kByte), resizeMask(shape.lane, shape.with(kByte), mask));
  return shape.bytes() < 16 ? scalar(BinaryOperation::kAnd, bits, all) : bits;
}

// Without an instruction for it, each byte lane gets the byte that has its bit, and tests that.
Node* VectorComposer::maskOf(VectorShape shape, Node* bits) {
  if (Node* direct = instruction({kBitsToMask, shape.integral()}, {bits})) return direct;
  const VectorShape bytes = shape.with(kByte);
  const VectorShape words = bytes.viewedAs(kLong);
  Node* spread = permute(bytes, broadcast(words, bits),
                         shift(kShiftRightUnsigned, bytes, laneNumbers(bytes), 3));
  Node* own = constant(words, static_cast<int64_t>(0x8040'2010'0804'0201));
  return resizeMask(kByte, shape, compare(kEqual, bytes, binary(kAnd, bytes, spread, own), own));
}

Node* VectorComposer::firstLanes(VectorShape shape, Node* count) {
  if (hasMaskRegisters(shape)) {
    Node* next = scalar(BinaryOperation::kShiftLeft, graph_.constant(Kind::kLong, 1),
                        scalarAs(Kind::kInt, count));
    return maskOf(shape, scalar(BinaryOperation::kAdd, next, -1));
  }
  Node* numbers = laneNumbers(shape.integral());
  return compare(kLess, shape.integral(), numbers, broadcast(shape, count));
}

Node* VectorComposer::booleansOf(VectorShape shape, Node* mask) {
  return binary(kAnd, shape.with(kByte), resizeMask(shape.lane, shape.with(kByte), mask), 1);
}

Node* VectorComposer::maskOfBooleans(VectorShape shape, Node* booleans) {
  const VectorShape bytes = shape.with(kByte);
  return resizeMask(kByte, shape, compare(kNotEqual, bytes, booleans, constant(bytes, 0)));
}

Node* VectorComposer::maskForAccess(VectorShape shape, Node* mask) {
  if (!VectorAssembler::hasMaskedAccess(shape)) return nullptr;
  return hasMaskRegisters(shape) ? bitsOf(shape, mask) : mask;
}

Node* VectorComposer::loadMasked(const Place& place, Node* base, Node* index, Node* mask) {
  return add(op::MaskedLoad{place}, {base, index, maskForAccess(place.shape(), mask)});
}

Node* VectorComposer::storeMasked(const Place& place, Node* base, Node* index, Node* value,
                                  Node* mask) {
  return add(op::MaskedStore{place}, {base, index, maskForAccess(place.shape(), mask), value});
}

}  // namespace breve::jit
