// Makes the nodes for an operation on vectors, out of whatever instructions this CPU has. Both the
// Vector API and the vectorizer of loops build with it, so they know no CPU.
//
// Every function gives null if the CPU cannot do it, or if an operand is null. The nodes made until
// then are pure, and go as dead code.
#pragma once

#include <functional>

#include "jit/optimizer/ir/graph.h"

namespace breve::jit {

class VectorComposer {
 public:
  // Puts a new node in a block, and gives it or one that stands for it.
  using Placer = std::function<Node*(Node*)>;

  VectorComposer(Graph& graph, Origin origin, Placer place)
      : graph_(graph), origin_(origin), place_(std::move(place)) {}

  template <typename Op>
  Node* add(const Op& operation, Inputs inputs) {
    if (std::ranges::count(inputs, nullptr) != 0) return nullptr;
    return place_(graph_.newNode(operation, inputs, origin_));
  }
  Node* scalar(BinaryOperation operation, Node* left, Node* right);
  // The constant is of the other operand's kind, unless it is a distance.
  Node* scalar(BinaryOperation operation, Node* left, int64_t right);
  Node* scalarAs(Kind kind, Node* value);

  // vector_composer.cpp: arithmetic.

  Node* constant(VectorShape shape, int64_t bits);
  Node* broadcast(VectorShape shape, Node* value);
  // One of those up to kShiftRightUnsigned.
  Node* binary(VectorOperation operation, VectorShape shape, Node* left, Node* right);
  Node* binary(VectorOperation operation, VectorShape shape, Node* left, int64_t right) {
    return binary(operation, shape, left, constant(shape, right));
  }
  // Any of the three shifts that take a vector of distances.
  Node* shift(VectorOperation operation, VectorShape shape, Node* value, uint32_t distance);
  Node* rotateLeft(VectorShape shape, Node* value, Node* distances);
  // All but the roundings. Counts have lanes as wide as the operand's.
  Node* unary(UnaryOperation operation, VectorShape shape, Node* value);
  Node* reverseBits(VectorShape shape, Node* value);
  Node* addProduct(VectorShape shape, Node* addend, Node* left, Node* right);
  Node* invert(VectorShape shape, Node* value) {
    return binary(VectorOperation::kXor, shape, value, -1);
  }
  // As Java casts.
  Node* convert(BasicType from, VectorShape to, Node* value);
  Node* widenUnsigned(BasicType from, VectorShape to, Node* value);

  // vector_masks.cpp

  // For floats, `ifUnordered` is the outcome for a NaN.
  Node* compare(Condition condition, bool ifUnordered, VectorShape shape, Node* left, Node* right);
  Node* compare(Condition condition, VectorShape shape, Node* left, Node* right) {
    return compare(condition, condition == Condition::kNotEqual, shape, left, right);
  }
  Node* select(VectorShape shape, Node* mask, Node* ifSet, Node* ifClear);
  Node* resizeMask(BasicType from, VectorShape to, Node* mask);
  // The bits are a long, and those beyond the lanes are zero.
  Node* bitsOf(VectorShape shape, Node* mask);
  Node* maskOf(VectorShape shape, Node* bits);
  // Of the lanes before `count`, a long from zero to one less than their number.
  Node* firstLanes(VectorShape shape, Node* count);
  // Between a mask and bytes that are 0 or 1.
  Node* booleansOf(VectorShape shape, Node* mask);
  Node* maskOfBooleans(VectorShape shape, Node* booleans);
  // The place is raw, and its index a long.
  Node* loadMasked(const Place& place, Node* base, Node* index, Node* mask);
  Node* storeMasked(const Place& place, Node* base, Node* index, Node* value, Node* mask);

  // vector_lanes.cpp: what moves values between lanes.

  Node* laneNumbers(VectorShape shape);
  // The indices are integers as wide as the lanes, and in range.
  Node* permute(VectorShape shape, Node* value, Node* indices);
  // kCompress or kExpand.
  Node* pack(VectorOperation operation, VectorShape shape, Node* value, Node* mask);
  // A vector of `bytes` with zeros after its first `kept`.
  Node* padWithZeros(Node* value, uint32_t kept, uint32_t bytes);
  // These two give a scalar of the lane's kind. Floats are combined in no fixed order.
  Node* lane(VectorShape shape, Node* value, uint32_t index);
  Node* reduce(VectorOperation operation, VectorShape shape, Node* value);
  // The lane that leaves any operand of a reduction as it is.
  static int64_t identityOf(VectorOperation reduction, VectorShape shape);

 private:
  // Null unless the CPU has it.
  Node* instruction(const VectorInstruction& instruction, Inputs inputs);

  Node* multiplyInParts(VectorShape shape, Node* left, Node* right);
  Node* extremum(VectorOperation operation, VectorShape shape, Node* left, Node* right);
  Node* floatExtremum(bool isMinimum, VectorShape shape, Node* left, Node* right);
  Node* saturate(VectorOperation operation, VectorShape shape, Node* left, Node* right);
  Node* shiftEach(VectorOperation operation, VectorShape shape, Node* value, Node* distances);
  Node* extendSign(VectorShape shape, Node* shifted, Node* shiftedSign);
  Node* countBits(VectorShape shape, Node* value);
  Node* countLeadingZeros(VectorShape shape, Node* value);
  Node* truncate(BasicType from, VectorShape to, Node* value);
  Node* compareEitherWay(Condition condition, VectorShape shape, Node* left, Node* right);
  Node* maskForAccess(VectorShape shape, Node* mask);
  Node* permuteBytes(VectorShape shape, Node* value, Node* indices);

  Graph& graph_;
  const Origin origin_;
  const Placer place_;
};

// Null unless the node is that instruction.
inline const VectorInstruction* asInstruction(const Node& node, VectorOperation wanted) {
  const auto* vector = node.tryAs<op::Vector>();
  return vector != nullptr && vector->instruction.operation == wanted ? &vector->instruction
                                                                      : nullptr;
}

// The bits of each lane, if they are known to be the same constant.
std::optional<int64_t> constantLaneOf(const Node& vector, VectorShape shape);

}  // namespace breve::jit
