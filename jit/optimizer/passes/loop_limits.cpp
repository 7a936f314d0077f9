// A loop that counts by one until it meets its limit, as with an ArrayList's iterator, is a counted
// loop like any other, once a guard has shown that it starts on the near side of the limit.
#include "jit/optimizer/passes/loops.h"
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

using enum Condition;

bool orderTest(Graph& graph, const Loop& loop, Node& test) {
  if (!test.is<op::Branch>() || test.test()->isOfType() || test.test()->condition > kNotEqual)
    return false;
  const bool staysIfHolds = test.test()->condition == kNotEqual;
  const auto& successors = test.block->successors;
  if (loop.contains(*successors[staysIfHolds ? 1 : 0])) return false;
  const size_t side = loop.isInvariant(*test.inputs[1]) ? 0 : 1;
  Node* index = test.inputs[side];
  Node* limit = test.inputs[1 - side];
  const int64_t step = stepOf(*index, loop);
  Preheader preheader(graph, loop);
  if (std::abs(step) != 1 || !loop.isInvariant(*limit) ||
      !preheader.mayGuard(DeoptCause::kLongLoop))
    return false;
  preheader.guard(step > 0 ? kLessOrEqual : kGreaterOrEqual, index->inputs[0], limit,
                  DeoptCause::kLongLoop);
  const Predicate stays = Predicate::compare(index, step > 0 ? kLess : kGreater, limit);
  graph.setPredicate(test, staysIfHolds ? stays : !stays);
  graph.verdicts.success(test, "a loop that ends at `!=` is counted");
  return true;
}

}  // namespace

bool orderLoopLimits(Graph& graph) {
  bool changed = false;
  for (const Loop* loop : graph.loops)
    changed |= orderTest(graph, *loop, loop->header->terminator());
  return changed;
}

}  // namespace breve::jit
