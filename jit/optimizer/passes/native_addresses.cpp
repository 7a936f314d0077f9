// Unsafe reaches native memory by a null base and a long, which the code before has summed up. An
// instruction's own base, scaled index and offset do that sum for nothing.
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

constexpr int64_t kLargestOffset = 4095;
constexpr int64_t kLargestShift = 3;

bool accessesNativeMemory(const Node& node) {
  return node.has(kReads | kWrites) && node.inputs[0]->isConstant(0) && node.index() != nullptr &&
         node.index()->kind == Kind::kLong && node.place().type != BasicType::kReference &&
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
  Node* address = access.index();
  if (const auto offset = smallOperandOf(*address, BinaryOperation::kAdd, kLargestOffset)) {
    place.offset = static_cast<int32_t>(*offset);
    address = address->inputs[0];
  }
  if (!address->isBinary(BinaryOperation::kAdd) || address->inputs[1]->isFloating()) {
    access.inputs = access.inputs.subspan(1);
    access.inputs[0] = address;
    return;
  }
  Node* base = address->inputs[0];
  Node* index = address->inputs[1];
  if (isScaled(base)) std::swap(base, index);
  if (isScaled(index)) {
    place.shift = static_cast<uint8_t>(index->inputs[1]->bits());
    index = index->inputs[0];
  }
  access.inputs[0] = base;
  access.inputs[1] = index;
}

}  // namespace

void foldNativeAddresses(Graph& graph) {
  bool changed = false;
  for (const BasicBlock* block : graph.blocks) {
    for (Node* node : block->nodes) {
      if (!accessesNativeMemory(*node) || node->index()->isFloating()) continue;
      foldAddress(*node);
      changed = true;
    }
  }
  if (changed) removeDeadCode(graph);
}

}  // namespace breve::jit
