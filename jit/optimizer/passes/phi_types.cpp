// The builder knows nothing of a loop's back edges when it makes the loop's phis, and other passes
// make phis with no type. Here each gets what holds of all the values that can reach it.
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

constexpr size_t kMostPhisSearched = 16;

// Nothing if the search is too long, or finds only null.
std::optional<Type> typeOfSources(const Node& phi) {
  std::array<const Node*, kMostPhisSearched> reached = {&phi};
  size_t count = 1;
  std::optional<Type> type;
  bool mayBeNull = false;
  for (size_t i = 0; i < count; ++i) {
    for (const Node* input : reached[i]->inputs) {
      if (std::find(reached.begin(), reached.begin() + count, input) != reached.begin() + count)
        continue;
      if (input->isConstant(0)) {
        mayBeNull = true;
      } else if (!input->is<op::Phi>() || input->type.type != nullptr) {
        type = type ? type->merge(input->type) : input->type;
        if (type->type == nullptr && !type->isNonNull) return std::nullopt;
      } else if (count == reached.size()) {
        return std::nullopt;
      } else {
        reached[count++] = input;
      }
    }
  }
  if (type) type->isNonNull &= !mayBeNull;
  return type;
}

}  // namespace

bool inferPhiTypes(Graph& graph) {
  bool changed = false;
  for (const BasicBlock* block : graph.blocks) {
    for (Node* phi : block->phis) {
      if (phi->kind != Kind::kReference || phi->type.type != nullptr) continue;
      const std::optional<Type> type = typeOfSources(*phi);
      if (!type || (type->type == nullptr && phi->type.isNonNull)) continue;
      phi->type = {type->type, type->isExact, type->isNonNull || phi->type.isNonNull};
      changed = true;
    }
  }
  return changed;
}

}  // namespace breve::jit
