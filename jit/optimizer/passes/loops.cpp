#include "jit/optimizer/passes/loops.h"

#include <algorithm>
#include <ranges>

namespace breve::jit {
namespace {

using enum Condition;

// Null unless every back edge adds the same invariant to the phi.
Node* strideOf(const Node& phi, const Loop& loop) {
  if (!phi.is<op::Phi>() || phi.block != loop.header || isFloat(phi.kind)) return nullptr;
  const Node* next = phi.inputs[1];
  const bool isSame = std::ranges::count(phi.inputs.subspan(1), next) == std::ssize(phi.inputs) - 1;
  return isSame && next->isBinary(BinaryOperation::kAdd) && next->inputs[0] == &phi &&
                 loop.isInvariant(*next->inputs[1])
             ? next->inputs[1]
             : nullptr;
}

std::optional<CountedLoop> asCounter(const Loop& loop, Node& test, Kind kind) {
  const std::optional<LimitTest> limited = asLimitTest(loop, test, kind);
  if (!limited) return std::nullopt;
  const int64_t step = limited->stride->isConstant() ? limited->stride->bits() : 0;
  if (step == 0 || limited->isBelowLimit != (step > 0)) return std::nullopt;
  return CountedLoop{limited->index, step, limited->limit, limited->includesLimit, &test};
}

const Node& entryOf(const BasicBlock& preheader) {
  auto backwards = std::views::reverse(preheader.nodes);
  return **std::ranges::find_if(backwards, &Node::is<op::LoopEntry>);
}

}  // namespace

int64_t stepOf(const Node& phi, const Loop& loop) {
  const Node* stride = phi.kind == Kind::kInt ? strideOf(phi, loop) : nullptr;
  return stride != nullptr && stride->isConstant() ? stride->bits() : 0;
}

std::optional<LimitTest> asLimitTest(const Loop& loop, const Node& test, Kind kind) {
  if (!test.isCheck() || test.inputs[0]->kind != kind) return std::nullopt;
  Condition stays = test.test()->condition;
  if (test.is<op::Branch>()) {
    const auto& successors = test.block->successors;
    if (loop.contains(*successors[0]) == loop.contains(*successors[1])) return std::nullopt;
    if (loop.contains(*successors[1])) stays = negated(stays);
  }
  const size_t side = loop.isInvariant(*test.inputs[1]) ? 0 : 1;
  Node* stride = strideOf(*test.inputs[side], loop);
  if (stride == nullptr || !loop.isInvariant(*test.inputs[1 - side]) || stays < kLess ||
      stays > kLessOrEqual)
    return std::nullopt;
  return LimitTest{test.inputs[side], stride, test.inputs[1 - side],
                   (stays == kLess || stays == kLessOrEqual) == (side == 0),
                   stays == kLessOrEqual || stays == kGreaterOrEqual};
}

Preheader::Preheader(Graph& graph, const Loop& loop)
    : graph_(graph), block_(loop.preheader()), entry_(entryOf(block_)) {}

bool Preheader::mayGuard(DeoptCause cause) const {
  return !hasFailed(*entry_.scope->method->body, entry_.state->bci, cause);
}

void Preheader::adopt(Node* node) { Graph::insertAtEnd(block_, node); }

void Preheader::adoptGuard(Node* guard, DeoptCause cause) {
  guard->as<op::Guard>().cause = cause;
  guard->state = entry_.state;
  guard->virtuals = entry_.virtuals;
  adopt(guard);
}

void Preheader::guard(Condition condition, Node* left, Node* right, DeoptCause cause) {
  const Predicate predicate = Predicate::compare(left, condition, right);
  adoptGuard(graph_.newTester(op::Guard{}, predicate, entry_.origin()), cause);
}

bool CountedLoop::hasPassedAt(const Node& node) const {
  const BasicBlock& block = *test->block;
  if (node.block != &block) return block.dominates(*node.block);
  return std::ranges::find(block.nodes, test) < std::ranges::find(block.nodes, &node);
}

bool runsInEveryIteration(const Loop& loop, const BasicBlock& block) {
  return std::ranges::all_of(std::span(loop.header->predecessors).subspan(1),
                             [&](const BasicBlock* latch) { return block.dominates(*latch); });
}

// The earliest test of each index is taken.
std::vector<CountedLoop> findCounters(const Loop& loop, Kind kind) {
  std::vector<CountedLoop> counters;
  for (const BasicBlock* block = loop.header->predecessors.back(); loop.contains(*block);
       block = block->dominator) {
    if (block->loop != &loop || !runsInEveryIteration(loop, *block)) continue;
    for (size_t i = block->nodes.size(); i-- > 0;) {
      const auto counter = asCounter(loop, *block->nodes[i], kind);
      if (!counter) continue;
      std::erase_if(counters,
                    [&](const CountedLoop& later) { return later.index == counter->index; });
      counters.push_back(*counter);
    }
  }
  return counters;
}

}  // namespace breve::jit
