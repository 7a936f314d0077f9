#include "jit/optimizer/passes/loops.h"
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

using enum Condition;
using enum BinaryOperation;

// The checks before a shorter loop would cost more than those in it.
constexpr float kFewestIterations = 3;

// index + invariant + constant
struct Offset {
  Node* invariant = nullptr;
  int64_t constant = 0;
};

std::optional<Offset> offsetOf(const Node* node, const Loop& loop, const Node* index) {
  Offset offset;
  while (node != index) {
    if (!node->isBinary(kAdd)) return std::nullopt;
    const size_t side = loop.isInvariant(*node->inputs[1]) ? 1 : 0;
    Node* term = node->inputs[side];
    if (!loop.isInvariant(*term) || (!term->isConstant() && offset.invariant != nullptr))
      return std::nullopt;
    if (term->isConstant()) {
      offset.constant += term->bits();
    } else {
      offset.invariant = term;
    }
    node = node->inputs[1 - side];
  }
  return offset;
}

class Predicator {
 public:
  Predicator(Graph& graph, const Loop& loop, const CountedLoop& counter)
      : graph_(graph), loop_(loop), counter_(counter), preheader_(graph, loop) {}

  void run() {
    if (!preheader_.mayGuard(DeoptCause::kRangeCheck)) return;
    for (BasicBlock* block : graph_.blocksOf(loop_)) {
      if (!runsInEveryIteration(loop_, *block)) continue;
      std::vector<const Node*> replaced;
      for (const Node* node : block->nodes) {
        if (node->is<op::Guard>() && node != counter_.test && replace(*node))
          replaced.push_back(node);
      }
      std::erase_if(block->nodes,
                    [&](const Node* node) { return std::ranges::count(replaced, node) != 0; });
    }
  }

 private:
  // In 64 bits, where it cannot wrap around.
  Node* widened(Node* value, Offset offset) {
    const auto widen = [&](Node* narrow) {
      return preheader_.add(op::Convert{Kind::kLong}, {narrow});
    };
    const auto add = [&](Node* left, Node* right) {
      return preheader_.add(op::Binary{kAdd}, {left, right});
    };
    Node* sum = add(widen(value), graph_.constant(Kind::kLong, offset.constant));
    return offset.invariant == nullptr ? sum : add(sum, widen(offset.invariant));
  }

  void require(Node* value, Offset offset, Condition condition, Node* bound) {
    const bool isPlain = offset.invariant == nullptr && offset.constant == 0;
    preheader_.guard(condition, isPlain ? value : widened(value, offset),
                     isPlain ? bound : widened(bound, {}), DeoptCause::kRangeCheck);
  }

  // The library's own checks of an index are signed.
  bool replace(const Node& guard) {
    const Condition condition = guard.test()->condition;
    if (guard.inputs[0]->kind != Kind::kInt) return false;
    const bool isMirrored = condition == kAbove || condition == kGreater;
    const bool isNatural = condition == kGreaterOrEqual && guard.inputs[1]->isConstant(0);
    if (!isMirrored && !isNatural && condition != kBelow && condition != kLess) return false;
    Node* length =
        isNatural ? graph_.constant(Kind::kInt, INT32_MAX) : guard.inputs[isMirrored ? 0 : 1];
    const auto offset = offsetOf(guard.inputs[isMirrored ? 1 : 0], loop_, counter_.index);
    if (!offset || !loop_.isInvariant(*length) || !counter_.hasPassedAt(guard)) return false;

    Node* zero = graph_.constant(Kind::kInt, 0);
    const bool rises = counter_.step > 0;
    if (counter_.mayOverflow() && !std::exchange(hasRuledOutOverflow_, true)) {
      require(counter_.limit, {.constant = counter_.step}, rises ? kLessOrEqual : kGreaterOrEqual,
              graph_.constant(Kind::kInt, rises ? INT32_MAX : INT32_MIN));
    }
    if (rises) {
      require(counter_.start(), *offset, kGreaterOrEqual, zero);
      require(counter_.limit, *offset, counter_.includesLimit ? kLess : kLessOrEqual, length);
    } else {
      require(counter_.start(), *offset, kLess, length);
      require(counter_.limit, *offset, kGreaterOrEqual,
              counter_.includesLimit ? zero : graph_.constant(Kind::kInt, -1));
    }
    return true;
  }

  Graph& graph_;
  const Loop& loop_;
  const CountedLoop& counter_;
  Preheader preheader_;
  bool hasRuledOutOverflow_ = false;
};

}  // namespace

void removeRangeChecks(Graph& graph) {
  for (const Loop* loop : graph.loops) {
    for (const CountedLoop& counter : findCounters(*loop)) {
      const Node& start = *counter.start();
      if (counter.step > 0 && !counter.mayOverflow() && start.isConstant() && start.bits() >= 0)
        counter.index->as<op::Phi>().range.low = 0;
      if (loop->header->frequency >= kFewestIterations * loop->preheader().frequency)
        Predicator(graph, *loop, counter).run();
    }
  }
}

}  // namespace breve::jit
