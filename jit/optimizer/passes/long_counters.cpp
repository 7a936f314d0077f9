// A loop that counts in a long nearly always stays within the range of an int. Guards before the
// loop check that, and it then counts in an int, which all the other passes on loops understand. If
// a guard fails, that loop keeps its long in the next compilation.
#include "jit/optimizer/passes/loops.h"
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

constexpr int64_t kLargestStep = 1 << 20;
// The counter passes its limit by one step at most.
constexpr Range kBounds{INT32_MIN + kLargestStep, INT32_MAX - kLargestStep};

bool isOutOfBounds(const Node& end) {
  return end.isConstant() && !Range{end.bits(), end.bits()}.isWithin(kBounds);
}

bool narrow(Graph& graph, const Loop& loop, const CountedLoop& counter) {
  Preheader preheader(graph, loop);
  if (counter.step > kLargestStep || counter.step < -kLargestStep ||
      isOutOfBounds(*counter.start()) || isOutOfBounds(*counter.limit) ||
      !preheader.mayGuard(DeoptCause::kLongCounter))
    return false;
  const auto narrowed = [&](Node* end) {
    if (end->isConstant()) return graph.constant(Kind::kInt, end->bits());
    preheader.guard(Condition::kGreaterOrEqual, end, graph.constant(Kind::kLong, kBounds.low),
                    DeoptCause::kLongCounter);
    preheader.guard(Condition::kLessOrEqual, end, graph.constant(Kind::kLong, kBounds.high),
                    DeoptCause::kLongCounter);
    return preheader.add(op::Convert{Kind::kInt}, {end});
  };
  BasicBlock& header = *loop.header;
  const Origin origin = counter.test->origin();
  Node* index =
      graph.newPhi(header, std::vector(header.predecessors.size(), narrowed(counter.start())));
  Node* limit = narrowed(counter.limit);
  for (Node*& input : counter.test->inputs) input = input == counter.index ? index : limit;

  const auto insert = [&](Node* node, BasicBlock& block, const Node* before) {
    node->block = &block;
    block.nodes.insert(std::ranges::find(block.nodes, before), node);
    return node;
  };
  Node* oldNext = counter.index->inputs[1];
  Node* step = graph.constant(Kind::kInt, counter.step);
  std::ranges::fill(index->inputs.subspan(1),
                    insert(graph.newNode(op::Binary{BinaryOperation::kAdd}, {index, step}, origin),
                           *oldNext->block, oldNext));
  counter.index->replacement =
      insert(graph.newNode(op::Convert{Kind::kLong}, {index}, origin), header, header.nodes[0]);
  graph.verdicts.success(*counter.test, "the loop counts in an int");
  graph.applyReplacements();
  return true;
}

}  // namespace

bool narrowLongCounters(Graph& graph) {
  bool changed = false;
  for (const Loop* loop : graph.loops) {
    const std::vector<CountedLoop> counters = findCounters(*loop, Kind::kLong);
    if (!counters.empty()) changed |= narrow(graph, *loop, counters.back());
  }
  return changed;
}

}  // namespace breve::jit
