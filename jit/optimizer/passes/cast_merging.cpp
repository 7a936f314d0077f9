// A cast is usually followed by a call or a field access, which checks again and more strictly.
// Those checks take the cast's place, so an object is looked at once.
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

constexpr size_t kFarthestCheck = 6;

bool isCast(const Node& node) {
  const auto* guard = node.tryAs<op::Guard>();
  return guard != nullptr && guard->test.kind == TestKind::kInstance &&
         guard->cause == DeoptCause::kTypeCheck && guard->test.type != nullptr &&
         !hasFailed(*node.scope->method->body, node.state->bci, DeoptCause::kSharperCheck);
}

bool implies(const Node& check, const Node& cast) {
  if (!check.is<op::Guard>() || check.inputs[0] != cast.inputs[0]) return false;
  const Test& test = *check.test();
  return check.isNullCheck() ||
         (test.kind == TestKind::kExact && test.condition == Condition::kEqual &&
          test.type->isSubtypeOf(*cast.test()->type));
}

}  // namespace

bool sharpenCasts(Graph& graph) {
  bool changed = false;
  for (BasicBlock* block : graph.blocks) {
    List<Node*>& nodes = block->nodes;
    for (size_t i = 0; i < nodes.size(); ++i) {
      const Node& cast = *nodes[i];
      if (!isCast(cast)) continue;
      // A test of the class needs the object not to be null, so that check moves first.
      bool mayBeNull = cast.test()->checksNull;
      for (size_t next = i + 1; next < std::min(nodes.size(), i + kFarthestCheck); ++next) {
        Node& check = *nodes[next];
        if (!implies(check, cast) || (mayBeNull && !check.isNullCheck())) continue;
        check.state = cast.state;
        check.virtuals = cast.virtuals;
        check.as<op::Guard>().cause = DeoptCause::kSharperCheck;
        std::rotate(&nodes[i], &nodes[next], &nodes[next] + 1);
        ++i;
        mayBeNull = false;
        graph.verdicts.success(cast, "a stricter check that follows takes the place of the cast");
        changed = true;
      }
    }
  }
  return changed;
}

}  // namespace breve::jit
