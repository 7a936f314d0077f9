// Loop predication. A check of a value that is linear in a loop's counter holds in every iteration
// if it holds in the first and the last, so guards before the loop take its place. They reckon in
// longs, and ask that the value is not negative and that it grows by little: then nothing wraps
// around between the two ends, whichever kind the program computed it in.
#include "jit/optimizer/passes/loops.h"
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

using enum Condition;
using enum BinaryOperation;

// The checks before a shorter loop would cost more than those in it.
constexpr float kFewestIterations = 3;
// With a counter that spans 2^32, the value then spans 2^61 at most.
constexpr int64_t kSteepestSlope = int64_t{1} << 29;
// Of a factor that is invariant but not constant.
constexpr int64_t kLargestFactor = int64_t{1} << 24;
constexpr int64_t kLargestStart = int64_t{1} << 62;
constexpr int kDeepestOperand = 6;

// A check that `value` is below `bound`, or at most that, or only not negative.
struct Check {
  Node* value;
  Node* bound;  // null for the last
  bool includesBound = false;
};

// The library's own checks of an index are signed.
std::optional<Check> asCheck(const Node& guard, const Loop& loop) {
  if (guard.test()->isOfType() || guard.inputs[0]->kind > Kind::kLong) return std::nullopt;
  const size_t side = loop.isInvariant(*guard.inputs[1]) ? 0 : 1;
  Node* value = guard.inputs[side];
  Node* bound = guard.inputs[1 - side];
  if (loop.isInvariant(*value) || !loop.isInvariant(*bound)) return std::nullopt;
  switch (side == 0 ? guard.test()->condition : mirrored(guard.test()->condition)) {
    case kBelow:
    case kLess: return Check{value, bound};
    case kBelowOrEqual:
    case kLessOrEqual: return Check{value, bound, true};
    case kGreaterOrEqual:
      return bound->isConstant(0) ? std::optional(Check{value, nullptr}) : std::nullopt;
    default: return std::nullopt;
  }
}

class Predicator {
 public:
  Predicator(Graph& graph, const Loop& loop, const CountedLoop& counter)
      : graph_(graph), loop_(loop), counter_(counter), preheader_(graph, loop) {}

  bool run() {
    size_t removed = 0;
    for (BasicBlock* block : graph_.blocksOf(loop_)) {
      if (!runsInEveryIteration(loop_, *block)) continue;
      std::vector<const Node*> replaced;
      for (const Node* node : block->nodes) {
        if (node->is<op::Guard>() && node != counter_.test && replace(*node))
          replaced.push_back(node);
      }
      removed += std::erase_if(
          block->nodes, [&](const Node* node) { return std::ranges::count(replaced, node) != 0; });
    }
    return removed != 0;
  }

 private:
  // What the node gains when the counter gains one; for a factor that is not constant, at most
  // that. Nothing unless it is linear in the counter, which it names once.
  std::optional<int64_t> slopeOf(const Node& node, int depth = 0) const {
    if (&node == counter_.index) return 1;
    if (loop_.isInvariant(node) || depth == kDeepestOperand) return std::nullopt;
    if (node.is<op::Convert>())
      return isFloat(node.inputs[0]->kind) ? std::nullopt : slopeOf(*node.inputs[0], depth + 1);
    if (!node.is<op::Binary>()) return std::nullopt;
    const size_t side = varyingSide(node);
    const Node& other = *node.inputs[1 - side];
    const std::optional<int64_t> inner = slopeOf(*node.inputs[side], depth + 1);
    if (!inner || !loop_.isInvariant(other)) return std::nullopt;
    int64_t factor = 1;
    if (node.isBinary(kSubtract)) {
      factor = side == 0 ? 1 : -1;
    } else if (node.isBinary(kMultiply)) {
      factor = other.isConstant() ? other.bits() : kLargestFactor;
    } else if (node.isBinary(kShiftLeft) && other.isConstant() && side == 0) {
      factor = int64_t{1} << std::min<uint64_t>(other.bits(), 31);
    } else if (!node.isBinary(kAdd)) {
      return std::nullopt;
    }
    const int64_t steepest = kSteepestSlope / std::abs(*inner);
    if (factor == 0 || factor > steepest || factor < -steepest) return std::nullopt;
    return *inner * factor;
  }

  size_t varyingSide(const Node& binary) const {
    return loop_.isInvariant(*binary.inputs[0]) ? 1 : 0;
  }

  Node* number(int64_t value) { return graph_.constant(Kind::kLong, value); }
  Node* widened(Node* value) {
    return value->kind == Kind::kLong ? value : preheader_.add(op::Convert{Kind::kLong}, {value});
  }
  Node* binary(BinaryOperation operation, Node* left, Node* right) {
    return preheader_.add(op::Binary{operation}, {left, right});
  }
  void require(Node* left, Condition condition, Node* right) {
    preheader_.guard(condition, left, right, cause_);
  }

  // For a loop that never runs, this is one step before the start.
  Node* lastIndex() {
    if (lastIndex_ != nullptr) return lastIndex_;
    const int64_t direction = counter_.step > 0 ? 1 : -1;
    lastIndex_ = widened(counter_.limit);
    if (!counter_.includesLimit) lastIndex_ = binary(kAdd, lastIndex_, number(-direction));
    if (counter_.step == direction) return lastIndex_;
    Node* step = number(counter_.step);
    Node* span = binary(kAdd, binary(kSubtract, lastIndex_, widened(counter_.start())), step);
    return lastIndex_ = binary(kSubtract, lastIndex_, binary(kRemainder, span, step));
  }

  // A long with the node's low bits, where the counter is `index`.
  Node* valueAt(Node* node, Node* index) {
    if (node == counter_.index) return index;
    if (node->is<op::Convert>()) return valueAt(node->inputs[0], index);
    const size_t side = varyingSide(*node);
    std::array inputs = {node->inputs[0], node->inputs[1]};
    inputs[side] = valueAt(inputs[side], index);
    if (!node->isBinary(kShiftLeft)) inputs[1 - side] = widened(inputs[1 - side]);
    return binary(node->as<op::Binary>().operation, inputs[0], inputs[1]);
  }

  // What slopeOf and valueAt take for granted: that no factor is negative or huge, and that no int
  // wraps around before it is widened.
  void requireLinear(Node* node) {
    if (node == counter_.index) return;
    Node* inner = node->inputs[node->is<op::Convert>() ? 0 : varyingSide(*node)];
    requireLinear(inner);
    if (isWidenedInt(*node) && inner != counter_.index) requireAtEnds({inner, nullptr});
    if (!node->isBinary(kMultiply)) return;
    Node* factor = node->inputs[1 - varyingSide(*node)];
    if (!factor->isConstant()) require(widened(factor), kBelowOrEqual, number(kLargestFactor));
  }

  void requireAtEnds(const Check& check) {
    const bool rises = (slopeOf(*check.value).value_or(0) > 0) == (counter_.step > 0);
    Node* first = valueAt(check.value, widened(counter_.start()));
    Node* last = valueAt(check.value, lastIndex());
    require(rises ? first : last, kBelowOrEqual, number(kLargestStart));
    if (check.bound == nullptr && check.value->kind == Kind::kLong) return;
    require(rises ? last : first,
            check.bound == nullptr || check.includesBound ? kLessOrEqual : kLess,
            check.bound != nullptr ? widened(check.bound) : number(INT32_MAX));
  }

  // In this form the Reducer can often tell that the guards hold.
  void requireOfCounter(Node* length) {
    require(counter_.start(), kGreaterOrEqual, graph_.constant(Kind::kInt, 0));
    if (length != nullptr)
      require(counter_.limit, counter_.includesLimit ? kLess : kLessOrEqual, length);
  }

  bool replace(const Node& guard) {
    const std::optional<Check> check = asCheck(guard, loop_);
    const std::optional<int64_t> slope = check ? slopeOf(*check->value) : std::nullopt;
    if (!check || !slope || !counter_.hasPassedAt(guard)) return false;
    // A wrong guess about an unusual check must not cost the loop its usual ones.
    const bool isUsual = *slope == 1 && check->value->kind == Kind::kInt && !check->includesBound;
    cause_ = isUsual ? DeoptCause::kRangeCheck : DeoptCause::kScaledRange;
    if (!preheader_.mayGuard(cause_)) return false;

    const bool rises = counter_.step > 0;
    if (counter_.mayOverflow() && !std::exchange(hasRuledOutOverflow_, true)) {
      require(counter_.limit, rises ? kLessOrEqual : kGreaterOrEqual,
              graph_.constant(Kind::kInt, (rises ? INT32_MAX : INT32_MIN) - counter_.step));
    }
    if (isUsual && check->value == counter_.index && counter_.step == 1) {
      requireOfCounter(check->bound);
    } else {
      requireLinear(check->value);
      requireAtEnds(*check);
    }
    graph_.verdicts.success(guard, "the bounds are checked once, before the loop");
    return true;
  }

  Graph& graph_;
  const Loop& loop_;
  const CountedLoop& counter_;
  Preheader preheader_;
  DeoptCause cause_ = DeoptCause::kRangeCheck;
  Node* lastIndex_ = nullptr;
  bool hasRuledOutOverflow_ = false;
};

}  // namespace

void explainChecksInLoops(Graph& graph) {
  for (const Loop* loop : graph.loops) {
    const bool isCounted = !findCounters(*loop).empty();
    for (const BasicBlock* block : graph.blocksOf(*loop)) {
      if (block->loop != loop) continue;
      const std::string_view reason =
          !isCounted ? "bounds checked in a loop: the loop has no counter with a fixed limit"
          : !runsInEveryIteration(*loop, *block)
              ? "bounds checked in a loop: not every iteration makes this access"
              : "bounds checked in a loop: the index does not follow the counter, or the array "
                "changes";
      for (const Node* node : block->nodes) {
        if (node->is<op::Guard>() && node->as<op::Guard>().cause == DeoptCause::kRangeCheck)
          graph.verdicts.miss(*node, reason);
      }
    }
  }
}

bool removeRangeChecks(Graph& graph) {
  bool changed = false;
  for (const Loop* loop : graph.loops) {
    for (const CountedLoop& counter : findCounters(*loop)) {
      const Node& start = *counter.start();
      if (counter.step > 0 && !counter.mayOverflow() && start.isConstant() && start.bits() >= 0)
        changed |= std::exchange(counter.index->as<op::Phi>().range.low, 0) != 0;
      if (loop->header->frequency >= kFewestIterations * loop->preheader().frequency)
        changed |= Predicator(graph, *loop, counter).run();
    }
  }
  return changed;
}

}  // namespace breve::jit
