// No iteration is peeled. A guard that is moved deoptimizes to the start of the loop; if it ever
// does, that loop's guards stay where they are in the next compilation.
#include "jit/optimizer/passes/loops.h"
#include "jit/optimizer/passes/passes.h"
#include "jit/optimizer/reducer.h"

namespace breve::jit {
namespace {

// Code that runs in fewer of the iterations is not worth a register for the whole loop.
constexpr float kSmallestShare = 0.2F;
// Keeps the search of an index's operands short.
constexpr int kDeepestOperand = 4;

class Hoister {
 public:
  Hoister(Graph& graph, Reducer& reducer, const Loop& loop)
      : graph_(graph), reducer_(reducer), loop_(loop), preheader_(graph, loop) {
    for (const BasicBlock* block : graph.blocksOf(loop)) {
      for (const Node* node : block->nodes) {
        clobbersMemory_ |= node->has(kClobbersMemory);
        clobbersElements_ |= node->has(kClobbersElements);
        if (node->has(kWrites)) stores_.push_back(node);
      }
    }
  }

  bool run() {
    size_t moved = 0;
    reducer_.block = &loop_.preheader();
    const bool mayGuard = preheader_.mayGuard(DeoptCause::kLoopPredicate);
    for (BasicBlock* block : graph_.blocksOf(loop_)) {
      const bool isUsual =
          block->loop == &loop_ && block->frequency >= kSmallestShare * loop_.header->frequency;
      // A guard on a path that some iterations avoid may be false before the loop for good reason.
      const bool guards = isUsual && mayGuard && runsInEveryIteration(loop_, *block);
      moved += std::erase_if(block->nodes, [&](Node* node) {
        const bool isGuard = node->is<op::Guard>();
        if (isUsual && (!isGuard || guards) && canMove(*node)) {
          isGuard ? preheader_.adoptGuard(node, DeoptCause::kLoopPredicate)
                  : preheader_.adopt(node);
          if (isGuard) reducer_.assume(node->predicate());
          return true;
        }
        if (node->isCheck()) noteStayingTest(*node);
        return false;
      });
    }
    if (moved != 0)
      graph_.verdicts.success(loop_.start(), "what does not change in the loop is done before it");
    return moved != 0;
  }

 private:
  bool hasInvariantInputs(const Node& node) const {
    return std::ranges::all_of(node.inputs,
                               [&](const Node* input) { return loop_.isInvariant(*input); });
  }

  // What follows a test may be safe only because of it.
  void noteStayingTest(const Node& test) {
    if (test.inputs[0]->kind == Kind::kReference) {
      tested_.push_back(test.inputs[0]);
    } else if (hasInvariantInputs(test)) {
      hasTestedIntegers_ = true;
    } else {
      // Even a value that changes can bound one that does not, as in `bytes[i] < length`.
      for (Node* input : test.inputs) {
        if (input->isFloating() || !loop_.isInvariant(*input)) continue;
        tested_.push_back(input);
        if (input->is<op::ArrayLength>()) measured_.push_back(input->inputs[0]);
      }
    }
  }

  // Whether what is known of an integer's range could come from a test that stays.
  bool mayBeBounded(const Node& value, int depth = 0) const {
    if (hasTestedIntegers_ || depth > kDeepestOperand || std::ranges::count(tested_, &value) != 0)
      return true;
    return value.is<op::Binary>() && std::ranges::any_of(value.inputs, [&](const Node* input) {
             return mayBeBounded(*input, depth + 1);
           });
  }

  // By the tests before the loop, as for a row of a matrix that an outer loop has chosen.
  bool isKnownInBounds(const Node& load) const {
    return load.index() != nullptr && load.place().offset == kArrayBaseOffset &&
           std::ranges::any_of(tested_, [&](Node* length) {
             if (!length->is<op::ArrayLength>() || length->inputs[0] != load.inputs[0])
               return false;
             Predicate within = Predicate::compare(load.index(), Condition::kBelow, length);
             return reducer_.decide(within) == true;
           });
  }

  bool mayBeOutOfBounds(const Node& load) const {
    const Node& array = *load.inputs[0];
    return hasTestedIntegers_ || std::ranges::count(measured_, &array) != 0 ||
           (array.is<op::NewArray>() && mayBeBounded(*array.inputs[0])) ||
           (load.index() != nullptr && mayBeBounded(*load.index()));
  }

  bool isWrittenInLoop(const Place& place) const {
    if (!place.isTracked() || (clobbersElements_ && place.field == nullptr)) return true;
    const auto aliases = [&](const Node* store) { return store->place().mayOverwrite(place); };
    const bool isImmutable = place.field != nullptr && Inquiry::isImmutable(*place.field);
    return (clobbersMemory_ && !isImmutable) || std::ranges::any_of(stores_, aliases);
  }

  bool canMove(const Node& node) const {
    const bool isMovable =
        node.effects.areWithin(kDereferences | kFaultsOnNull | kReads) || node.is<op::Guard>();
    if (!isMovable || !hasInvariantInputs(node)) return false;
    if (node.has(kDereferences) && std::ranges::count(tested_, node.inputs[0]) != 0) return false;
    if (node.has(kReads))
      return !isWrittenInLoop(node.place()) && (node.place().aliasing != Aliasing::kElement ||
                                                !mayBeOutOfBounds(node) || isKnownInBounds(node));
    return !node.dividesIntegers() || !mayBeBounded(*node.inputs[1]);
  }

  Graph& graph_;
  Reducer& reducer_;
  const Loop& loop_;
  Preheader preheader_;
  bool clobbersMemory_ = false;
  bool clobbersElements_ = false;
  std::vector<const Node*> stores_;
  std::vector<Node*> tested_;
  std::vector<const Node*> measured_;  // arrays whose lengths are tested
  bool hasTestedIntegers_ = false;
};

}  // namespace

bool hoistInvariants(Graph& graph, Inquiry& inquiry) {
  Reducer reducer(graph, inquiry);
  bool changed = false;
  for (const Loop* loop : graph.loops) changed |= Hoister(graph, reducer, *loop).run();
  return changed;
}

}  // namespace breve::jit
