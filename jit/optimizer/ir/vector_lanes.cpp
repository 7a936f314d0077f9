// What moves values between lanes: permutations, single lanes and reductions.
#include <bit>
#include <limits>

#include "jit/assembler/vector_assembler.h"
#include "jit/optimizer/ir/vector_composer.h"

namespace breve::jit {
namespace {

using enum VectorOperation;
using enum BasicType;

constexpr uint32_t kHalfSize = 16;  // for kPermuteInHalves

}  // namespace

Node* VectorComposer::laneNumbers(VectorShape shape) {
  return convert(kByte, shape, instruction({kLaneNumbers, shape.with(kByte)}, {}));
}

Node* VectorComposer::permuteBytes(VectorShape shape, Node* value, Node* indices) {
  Node* near = instruction({kPermuteInHalves, shape}, {value, indices});
  if (shape.bytes() <= kHalfSize) return near;
  Node* swapped = instruction({kSwapHalves, shape}, {value});
  Node* far = instruction({kPermuteInHalves, shape}, {swapped, indices});
  Node* distance = binary(kXor, shape, indices, laneNumbers(shape));
  Node* crosses = compare(Condition::kGreater, shape, distance, constant(shape, kHalfSize - 1));
  return select(shape, crosses, far, near);
}

// A wide lane is moved as its two halves.
Node* VectorComposer::permute(VectorShape shape, Node* value, Node* indices) {
  shape = shape.integral();
  if (shape.lanes == 1) return value;
  if (Node* direct = instruction({kPermute, shape}, {value, indices})) return direct;
  if (shape.lane == kByte) return permuteBytes(shape, value, indices);
  const VectorShape halves = shape.viewedAs(VectorShape::integerOfShift(sizeShift(shape.lane) - 1));
  Node* lower = binary(kAdd, shape, indices, indices);
  Node* upper = shift(kShiftLeft, shape, binary(kOr, shape, lower, 1), halves.laneBits());
  return permute(halves, value, binary(kOr, shape, lower, upper));
}

Node* VectorComposer::pack(VectorOperation operation, VectorShape shape, Node* value, Node* mask) {
  return instruction({operation, shape.integral()}, {value, bitsOf(shape, mask)});
}

Node* VectorComposer::padWithZeros(Node* value, uint32_t kept, uint32_t bytes) {
  if (kept >= bytes) return value;
  const VectorShape shape{kByte, static_cast<uint8_t>(bytes)};
  return binary(kAnd, shape, value, firstLanes(shape, graph_.constant(Kind::kLong, kept)));
}

Node* VectorComposer::lane(VectorShape shape, Node* value, uint32_t index) {
  const uint32_t offset = index << sizeShift(shape.lane);
  for (uint32_t distance = shape.bytes() / 2; distance != 0; distance /= 2) {
    if ((offset & distance) == 0) continue;
    value = instruction(
        {.operation = kMoveDown, .shape = shape, .distance = static_cast<uint8_t>(distance)},
        {value});
  }
  Node* first = instruction({kFirstLane, shape}, {value});
  return sizeShift(shape.lane) < sizeShift(kInt) ? add(op::Narrow{shape.lane}, {first}) : first;
}

Node* VectorComposer::reduce(VectorOperation operation, VectorShape shape, Node* value) {
  while (shape.lanes > 1) {
    const auto half = static_cast<uint8_t>(shape.bytes() / 2);
    Node* upper = instruction({.operation = kMoveDown, .shape = shape, .distance = half}, {value});
    shape.lanes /= 2;
    value = binary(operation, shape, value, upper);
  }
  return lane(shape, value, 0);
}

int64_t VectorComposer::identityOf(VectorOperation reduction, VectorShape shape) {
  const auto ofFloats = [&](double value) -> int64_t {
    if (shape.lane == kDouble) return std::bit_cast<int64_t>(value);
    return std::bit_cast<int32_t>(static_cast<float>(value));
  };
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const int64_t least = INT64_MIN >> (64 - shape.laneBits());
  switch (reduction) {
    case kMultiply: return shape.isOfFloats() ? ofFloats(1) : 1;
    case kAnd: return -1;
    case kMinimum: return shape.isOfFloats() ? ofFloats(kInfinity) : ~least;
    case kMaximum: return shape.isOfFloats() ? ofFloats(-kInfinity) : least;
    default: return 0;
  }
}

}  // namespace breve::jit
