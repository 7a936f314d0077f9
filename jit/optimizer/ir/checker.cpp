#include "jit/optimizer/ir/checker.h"

#include <fmt/core.h>

namespace breve::jit {
namespace {

bool fitsLetter(const Node& input, char letter, const Node& user) {
  switch (letter) {
    case 'I': return input.kind == Kind::kInt;
    case 'A': return input.kind == Kind::kReference;
    case '=': return input.kind == user.kind;
    default: return input.kind != Kind::kVoid;
  }
}

// See Traits::inputs.
bool hasDeclaredInputs(const Node& node) {
  std::span<Node* const> rest = node.inputs;
  for (std::string_view pattern = traitsOf(node.operation).inputs; !pattern.empty();) {
    const char letter = pattern[0];
    const bool repeats = pattern.substr(1).starts_with('*');
    const bool isOptional = repeats || pattern.substr(1).starts_with('?');
    pattern.remove_prefix(isOptional ? 2 : 1);
    if (rest.empty() && !isOptional) return false;
    const size_t count = repeats ? rest.size() : std::min<size_t>(rest.size(), 1);
    for (const Node* input : rest.first(count)) {
      if (!fitsLetter(*input, letter, node)) return false;
    }
    rest = rest.subspan(count);
  }
  return rest.empty();
}

std::string_view faultAgainstDeclaration(const Node& node) {
  if (!hasDeclaredInputs(node)) return "has other inputs than its operation declares";
  const Kind first = node.inputs.empty() ? Kind::kVoid : node.inputs[0]->kind;
  const auto agrees = [&](const auto& typed) {
    return node.effects == effectsOf(typed) && node.kind == resultOf(typed, first);
  };
  if (!visitOperation(agrees, node.operation))
    return "has other effects, or another result, than its operation declares";
  if (node.has(kFloats)) return "is a constant, yet stands in a block";
  const bool needsState = node.has(kNeedsState) || node.faultCause;
  return needsState == (node.state != nullptr) ? "" : "lacks a state, or has one without need";
}

class Checker {
 public:
  explicit Checker(const Graph& graph) : graph_(graph), isDefined_(graph.nodeCount()) {}

  std::string run() {
    for (const BasicBlock* block : graph_.blocks) {
      for (const Node* phi : block->phis) isDefined_[phi->id] = true;
      if (block->nodes.empty()) return fmt::format("B{} is empty", block->index);
      for (const Node* node : block->nodes) {
        if (const auto fault = faultOf(*block, *node); !fault.empty())
          return fmt::format("v{} {}", node->id, fault);
        isDefined_[node->id] = true;
      }
      for (const BasicBlock* successor : block->successors) {
        if (std::string fault = faultOfEdge(*block, *successor); !fault.empty()) return fault;
      }
    }
    return {};
  }

 private:
  bool isAvailable(const Node& value, const BasicBlock& at) const {
    return value.isFloating() ||
           (value.replacement == nullptr && isDefined_[value.id] && value.block->dominates(at));
  }

  std::string_view faultOf(const BasicBlock& block, const Node& node) const {
    if (node.block != &block) return "stands in another block than it names";
    if (node.has(kEndsBlock) != (&node == block.nodes.back()))
      return "does not end its block, or should not";
    if (const auto fault = faultAgainstDeclaration(node); !fault.empty()) return fault;
    bool isSound = std::ranges::all_of(
        node.inputs, [&](const Node* input) { return isAvailable(*input, block); });
    forEachStateValue(node, [&](const Node* value) {
      isSound &= isAvailable(*placedPartOf(value), block) || node.describes(value);
    });
    return isSound ? "" : "uses a value whose definition does not dominate it";
  }

  std::string faultOfEdge(const BasicBlock& from, const BasicBlock& to) const {
    const size_t edge = to.positionOf(from);
    if (edge == to.predecessors.size()) return fmt::format("B{} has a one-way edge", from.index);
    if (from.successors.size() > 1 && to.predecessors.size() > 1)
      return fmt::format("B{} has a critical edge", from.index);
    for (const Node* phi : to.phis) {
      const bool isSound = phi->is<op::Phi>() && phi->inputs.size() == to.predecessors.size() &&
                           phi->inputs[edge]->kind == phi->kind &&
                           isAvailable(*phi->inputs[edge], from);
      if (!isSound) return fmt::format("v{} has a bad input from B{}", phi->id, from.index);
    }
    return {};
  }

  const Graph& graph_;
  std::vector<bool> isDefined_;  // by id, so far
};

}  // namespace

std::string findFault(const Graph& graph) { return Checker(graph).run(); }

}  // namespace breve::jit
