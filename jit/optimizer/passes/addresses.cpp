// Unsafe reaches memory by an object, or null, and a long that the code before has summed up. An
// instruction's own base, scaled index and offset do that sum for nothing.
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

constexpr int64_t kLargestOffset = 4095;
constexpr int64_t kLargestShift = 3;

bool hasSummedAddress(const Node& node) {
  return node.has(kReads | kWrites) && node.index() != nullptr &&
         node.index()->kind == Kind::kLong &&
         (!node.inputs[0]->isConstant(0) || node.place().type != BasicType::kReference) &&
         node.place().shift == 0 && node.place().offset == 0;
}

// The constant of such an operation, if it is from zero to `largest`.
std::optional<int64_t> smallOperandOf(const Node& node, BinaryOperation operation,
                                      int64_t largest) {
  if (!node.isBinary(operation) || !node.inputs[1]->isConstant()) return std::nullopt;
  const int64_t operand = node.inputs[1]->bits();
  return operand >= 0 && operand <= largest ? std::optional(operand) : std::nullopt;
}

bool isScaled(const Node* node) {
  return smallOperandOf(*node, BinaryOperation::kShiftLeft, kLargestShift).has_value();
}

void foldAddress(Node& access) {
  Place& place = access.place();
  Node* index = access.index();
  if (const auto offset = smallOperandOf(*index, BinaryOperation::kAdd, kLargestOffset)) {
    place.offset = static_cast<int32_t>(*offset);
    index = index->inputs[0];
  }
  // With no object for a base, the sum has to give one.
  if (access.inputs[0]->isConstant(0)) {
    if (!index->isBinary(BinaryOperation::kAdd) || index->inputs[1]->isFloating()) {
      access.inputs = access.inputs.subspan(1);
      access.inputs[0] = index;
      return;
    }
    access.inputs[0] = index->inputs[0];
    index = index->inputs[1];
    if (isScaled(access.inputs[0])) std::swap(access.inputs[0], index);
  }
  if (isScaled(index)) {
    place.shift = static_cast<uint8_t>(index->inputs[1]->bits());
    index = index->inputs[0];
  }
  access.inputs[1] = index;
}

}  // namespace

void foldAddresses(Graph& graph) {
  bool changed = false;
  for (const BasicBlock* block : graph.blocks) {
    for (Node* node : block->nodes) {
      if (!hasSummedAddress(*node) || node->index()->isFloating()) continue;
      foldAddress(*node);
      changed = true;
    }
  }
  if (changed) removeDeadCode(graph);
}

}  // namespace breve::jit
