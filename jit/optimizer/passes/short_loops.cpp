// Guards before a small loop show that it will soon end, and then it needs no poll at all. If one
// ever fails, that loop keeps its poll in the next compilation.
#include "jit/optimizer/passes/loops.h"
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

using enum Condition;

// Bounds the index and the stride, and so a safepoint's wait: usually to a few milliseconds.
constexpr int64_t kFarthest = 1 << 20;
// The same where a rare path calls. A callee polls unless it is short.
constexpr int64_t kFarthestWithCalls = 1 << 16;
constexpr float kRareShare = 0.1F;
// In a larger loop the poll is not felt.
constexpr size_t kMostNodes = 40;

struct Requirement {
  Node* value;
  Condition condition;
  int64_t bound;

  bool isRefuted() const {
    return value->isConstant() &&
           (condition == kLessOrEqual ? value->bits() > bound : value->bits() < bound);
  }
};

// Zero unless the loop is small and innermost.
int64_t farthestIndexOf(const Graph& graph, const Loop& loop) {
  size_t size = 0;
  int64_t farthest = kFarthest;
  for (const BasicBlock* block : graph.blocksOf(loop)) {
    size += block->nodes.size();
    if (block->loop != &loop || size > kMostNodes) return 0;
    for (const Node* node : block->nodes) {
      if (node->is<op::Poll>() || !node->has(kSafepoint | kClobbersRegisters)) continue;
      if (!node->has(kRunsJava | kIsOptional) ||
          block->frequency > kRareShare * loop.header->frequency)
        return 0;
      farthest = kFarthestWithCalls;
    }
  }
  return farthest;
}

// What makes a test of the header end the loop soon. Empty if nothing does.
std::vector<Requirement> requirementsOf(const Loop& loop, const Node& test, int64_t farthest) {
  const std::optional<LimitTest> limited = asLimitTest(loop, test);
  if (!limited) return {};
  Node* start = limited->index->inputs[0];
  const bool rises = limited->isBelowLimit;
  std::vector<Requirement> all = {{rises ? start : limited->limit, kGreaterOrEqual, -farthest},
                                  {rises ? limited->limit : start, kLessOrEqual, farthest},
                                  {limited->stride, kGreaterOrEqual, rises ? 1 : -farthest},
                                  {limited->stride, kLessOrEqual, rises ? farthest : -1}};
  return std::ranges::any_of(all, &Requirement::isRefuted) ? std::vector<Requirement>() : all;
}

void removePoll(Graph& graph, const Loop& loop, int64_t farthest) {
  Preheader preheader(graph, loop);
  if (!preheader.mayGuard(DeoptCause::kLongLoop)) return;
  for (const Node* test : loop.header->nodes) {
    const std::vector<Requirement> requirements = requirementsOf(loop, *test, farthest);
    if (requirements.empty()) continue;
    for (const auto [value, condition, bound] : requirements)
      preheader.guard(condition, value, graph.constant(Kind::kInt, bound), DeoptCause::kLongLoop);
    graph.verdicts.success(*test, "the loop is short, and needs no safepoint");
    std::erase_if(loop.header->nodes, [](const Node* node) { return node->is<op::Poll>(); });
    return;
  }
}

}  // namespace

bool removePollsOfShortLoops(Graph& graph) {
  const uint32_t nodesBefore = graph.nodeCount();
  for (const Loop* loop : graph.loops) {
    if (const int64_t farthest = farthestIndexOf(graph, *loop)) removePoll(graph, *loop, farthest);
  }
  return graph.nodeCount() != nodesBefore;  // the new guards may be decided
}

}  // namespace breve::jit
