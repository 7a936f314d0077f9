// Printing a graph, and checking that it is well formed.
#include <fmt/core.h>

#include <array>

#include "jit/optimizer/ir/graph.h"
#include "jit/routines/routines.h"

namespace breve::jit {
namespace {

constexpr std::array kOperations = {"add",          "subtract",
                                    "multiply",     "divide",
                                    "remainder",    "shift-left",
                                    "shift-right",  "shift-right-unsigned",
                                    "and",          "or",
                                    "xor",          "rotate-left",
                                    "rotate-right", "multiply-high",
                                    "minimum",      "maximum"};
constexpr std::array kConditions = {"==",
                                    "!=",
                                    "<",
                                    ">=",
                                    ">",
                                    "<=",
                                    "below",
                                    "not-below",
                                    "above",
                                    "not-above",
                                    "shares-no-bits",
                                    "shares-bits"};
constexpr std::array kAccesses = {"field", "element", "immutable", "raw"};

std::string nameOf(const Node& value) {
  return value.isConstant() ? fmt::format("{}", value.value) : fmt::format("v{}", value.id);
}

std::string describeTest(const Node& node) {
  if (node.test.kind == TestKind::kCompare)
    return kConditions[static_cast<size_t>(node.test.condition)];
  return fmt::format("{}{} {}", node.test.condition == Condition::kEqual ? "" : "not-",
                     node.test.kind == TestKind::kExact ? "exactly" : "instanceof",
                     node.subject == nullptr ? "?" : node.about<Class>().externalName());
}

std::string describeSubject(const Node& node) {
  if (node.op == Op::kGuard) return fmt::format("{} {}", nameOf(node.cause), describeTest(node));
  if (node.hasTest() || node.op == Op::kSelect) return describeTest(node);
  if (node.op == Op::kDeoptimize) return std::string(nameOf(node.cause));
  if (node.op == Op::kBinary) return kOperations[node.variant];
  if (node.isAllocation()) return node.about<Class>().externalName();
  if (node.op == Op::kLeafCall) return std::string(routineNumbered(node.value).name);
  if (node.op == Op::kCall)
    return node.call() == CallKind::kDirect ? node.about<Method>().qualifiedName() : "indirect";
  if (node.op != Op::kLoad && node.op != Op::kStore) return {};
  if (node.access() == Access::kField) return fmt::format("field {}", node.about<Field>().name());
  return fmt::format("{} +{}", kAccesses[node.variant], node.value);
}

bool isAvailable(const Node& value, const BasicBlock& at, const std::vector<bool>& isDefined) {
  return value.isFloating() ||
         (value.replacement == nullptr && isDefined[value.id] && value.block->dominates(at));
}

bool isVirtualAt(const Node& value, const Node& user) {
  for (const VirtualObject* object = user.virtuals; object != nullptr; object = object->next) {
    if (object->allocation == &value) return true;
  }
  return false;
}

std::string_view faultOf(const BasicBlock& block, const Node& node,
                         const std::vector<bool>& isDefined) {
  if (node.block != &block) return "stands in another block than it names";
  if ((node.op >= Op::kGoto) != (&node == block.nodes.back()))
    return "does not end its block, or should not";
  if ((node.isSafepoint() || node.op == Op::kGuard) && node.state == nullptr) return "has no state";
  bool isSound = std::ranges::all_of(
      node.inputs, [&](const Node* input) { return isAvailable(*input, block, isDefined); });
  forEachStateValue(
      node,
      [&](const Node* value) {
        isSound &= isAvailable(*value, block, isDefined) || isVirtualAt(*value, node);
      },
      [](const FrameState&) { return false; });
  return isSound ? "" : "uses a value whose definition does not dominate it";
}

}  // namespace

std::string_view nameOf(Op op) {
  constexpr std::array kNames = {
      "constant",   "object",         "parameter",  "phi",           "binary",       "unary",
      "convert",    "narrow",         "move-bits",  "compare",       "test",         "select",
      "load",       "current-thread", "new",        "new-array",     "caught",       "store",
      "atomic",     "fence",          "guard",      "monitor-enter", "monitor-exit", "poll",
      "stress",     "keep-alive",     "loop-entry", "call",          "leaf-call",    "vector-loop",
      "goto",       "branch",         "switch",     "try",           "return",       "deoptimize",
      "unreachable"};
  static_assert(kNames.size() == static_cast<size_t>(Op::kUnreachable) + 1);
  return kNames[static_cast<size_t>(op)];
}

std::string describe(const Graph& graph) {
  std::string text;
  for (const BasicBlock* block : graph.blocks) {
    const std::string place =
        fmt::format("B{}{}", block->index, block->loop == nullptr ? "" : " in-loop");
    for (const List<Node*>* list : {&block->phis, &block->nodes}) {
      for (const Node* node : *list) {
        text += fmt::format("{} v{} = {} {}", place, node->id, nameOf(node->op),
                            describeSubject(*node));
        for (const Node* input : node->inputs) text += " " + nameOf(*input);
        if (node == block->nodes.back()) {
          for (const BasicBlock* next : block->successors)
            text += fmt::format(" B{}({:.3g})", next->index, next->frequency);
        }
        text += '\n';
      }
    }
  }
  return text;
}

std::string findFault(const Graph& graph) {
  std::vector<bool> isDefined(graph.nodeCount());
  for (const BasicBlock* block : graph.blocks) {
    for (const Node* phi : block->phis) isDefined[phi->id] = true;
    for (const Node* node : block->nodes) {
      if (const auto fault = faultOf(*block, *node, isDefined); !fault.empty())
        return fmt::format("v{} {}", node->id, fault);
      isDefined[node->id] = true;
    }
    for (const BasicBlock* successor : block->successors) {
      const size_t edge = successor->positionOf(*block);
      if (edge == successor->predecessors.size())
        return fmt::format("B{} has a one-way edge", block->index);
      if (block->successors.size() > 1 && successor->predecessors.size() > 1)
        return fmt::format("B{} has a critical edge", block->index);
      for (const Node* phi : successor->phis) {
        const bool isSound = phi->inputs.size() == successor->predecessors.size() &&
                             phi->inputs[edge]->kind == phi->kind &&
                             isAvailable(*phi->inputs[edge], *block, isDefined);
        if (!isSound) return fmt::format("v{} has a bad input from B{}", phi->id, block->index);
      }
    }
  }
  return {};
}

}  // namespace breve::jit
