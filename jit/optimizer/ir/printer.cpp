#include "jit/optimizer/ir/printer.h"

#include <fmt/core.h>

#include <array>

namespace breve::jit {
namespace {

template <typename Enum, size_t kCount>
std::string nameIn(const std::array<const char*, kCount>& names, Enum value) {
  return names.at(static_cast<size_t>(value));
}

// The text of each type that a payload may have. Any other number or enum is shown as a number, and
// anything else not at all.
template <typename T>
std::string textOf(const T& member) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
    return fmt::format("{}", static_cast<int64_t>(member));
  return {};
}

std::string textOf(Kind /*result*/) { return {}; }
std::string textOf(Barrier barrier) { return barrier == Barrier::kCard ? "with-barrier" : ""; }
std::string textOf(BasicType type) { return {descriptorLetter(type)}; }
std::string textOf(DeoptCause cause) { return std::string(nameOf(cause)); }
std::string textOf(const Class* type) { return type == nullptr ? "" : type->externalName(); }
std::string textOf(const Method* method) { return method->qualifiedName(); }
std::string textOf(const Routine* routine) { return std::string(routine->name()); }

std::string textOf(BinaryOperation operation) {
  return nameIn(std::array{"add", "subtract", "multiply", "divide", "remainder", "shift-left",
                           "shift-right", "shift-right-unsigned", "and", "or", "xor", "rotate-left",
                           "rotate-right", "multiply-high", "minimum", "maximum"},
                operation);
}

std::string textOf(UnaryOperation operation) {
  return nameIn(std::array{"negate", "absolute", "bit-count", "leading-zeros", "trailing-zeros",
                           "reverse-bytes", "square-root", "floor", "ceiling", "round-to-even"},
                operation);
}

std::string textOf(const Test& test) {
  if (!test.isOfType()) {
    return nameIn(std::array{"==", "!=", "<", ">=", ">", "<=", "below", "not-below", "above",
                             "not-above", "shares-no-bits", "shares-bits"},
                  test.condition);
  }
  return fmt::format("{}{} {}", test.condition == Condition::kEqual ? "" : "not-",
                     test.kind == TestKind::kExact ? "exactly" : "instanceof",
                     test.type == nullptr ? "?" : textOf(test.type));
}

std::string textOf(VectorShape shape) {
  return fmt::format("{}x{}", shape.lanes, textOf(shape.lane));
}

std::string textOf(const VectorInstruction& instruction) {
  constexpr std::array kNames = {"add",
                                 "subtract",
                                 "multiply",
                                 "divide",
                                 "minimum",
                                 "maximum",
                                 "minimum-unsigned",
                                 "maximum-unsigned",
                                 "add-saturating",
                                 "subtract-saturating",
                                 "add-saturating-unsigned",
                                 "subtract-saturating-unsigned",
                                 "and",
                                 "or",
                                 "xor",
                                 "shift-left",
                                 "shift-right",
                                 "shift-right-unsigned",
                                 "plain-minimum",
                                 "plain-maximum",
                                 "multiply-low-halves",
                                 "shift-all-left",
                                 "shift-all-right",
                                 "shift-all-right-unsigned",
                                 "absolute",
                                 "square-root",
                                 "bit-count",
                                 "leading-zeros",
                                 "convert",
                                 "widen-bytes",
                                 "truncate",
                                 "move-down",
                                 "swap-halves",
                                 "add-product",
                                 "compare",
                                 "select",
                                 "compare-and-select",
                                 "compare-to-bits",
                                 "mask-to-bits",
                                 "bits-to-mask",
                                 "permute",
                                 "permute-in-halves",
                                 "compress",
                                 "expand",
                                 "zero",
                                 "lane-numbers",
                                 "broadcast",
                                 "first-lane"};
  static_assert(kNames.size() == static_cast<size_t>(VectorOperation::kFirstLane) + 1);
  return nameIn(kNames, instruction.operation) + " " + textOf(instruction.shape);
}

std::string textOf(const Place& place) {
  if (place.aliasing == Aliasing::kField) return fmt::format("field {}", place.field->name());
  if (place.isVector()) return fmt::format("{} +{}", textOf(place.shape()), place.offset);
  return fmt::format("{} +{}",
                     place.aliasing == Aliasing::kElement ? "element"
                     : place.aliasing == Aliasing::kBytes ? "bytes"
                                                          : "raw",
                     place.offset);
}

std::string textOf(const Operation& operation) {
  std::string text(traitsOf(operation).name);
  const auto append = [&](const std::string& word) { text += word.empty() ? "" : " " + word; };
  const auto appendAll = [&](const auto&... members) { (append(textOf(members)), ...); };
  visitOperation([&](const auto& typed) { std::apply(appendAll, payloadOf(typed)); }, operation);
  return text;
}

std::string nameOf(const Node& value) {
  if (value.isConstant()) return fmt::format("{}", value.bits());
  return value.isFloating() ? fmt::format("({})", textOf(value.operation))
                            : fmt::format("v{}", value.id);
}

}  // namespace

std::string describe(const Graph& graph) {
  std::string text;
  for (const BasicBlock* block : graph.blocks) {
    const std::string place =
        fmt::format("B{}{}", block->index, block->loop == nullptr ? "" : " in-loop");
    for (const List<Node*>* list : {&block->phis, &block->nodes}) {
      for (const Node* node : *list) {
        text += fmt::format("{} v{} = {}", place, node->id, textOf(node->operation));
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

}  // namespace breve::jit
