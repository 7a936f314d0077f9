// A branch that goes both ways often is often mispredicted. Where its arms only compute a little,
// both are run, and the test chooses between their values.
#include <bit>

#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

constexpr float kSmallestShare = 0.15F;
constexpr size_t kMostNodesInArm = 2;
constexpr size_t kMostSelects = 2;

bool isCheap(const Node* node) {
  if (isFloat(node->kind)) return false;
  if (node->is<op::Binary>()) return !node->dividesIntegers();
  return node->is<op::Narrow>() || node->is<op::Unary>() || node->is<op::Select>() ||
         (node->is<op::Convert>() && !isFloat(node->inputs[0]->kind));
}

// Whether it joins the two arms of one branch, each a single block.
bool endsDiamond(const BasicBlock& join) {
  const auto isArm = [&](const BasicBlock* arm) {
    return arm->predecessors.size() == 1 && arm->predecessors[0] == join.dominator;
  };
  return join.predecessors.size() == 2 && !join.isLoopHeader() &&
         join.dominator->terminator().is<op::Branch>() &&
         std::ranges::all_of(join.predecessors, isArm);
}

// What is left of a test whose arms gave the same value, such as a cast's test for null.
bool joinsEmptyArms(const BasicBlock& join) {
  return join.phis.empty() && std::ranges::all_of(join.predecessors, [](const BasicBlock* arm) {
           return arm->nodes.size() == 1;
         });
}

bool isCheapArm(const BasicBlock& arm, const BasicBlock& fork) {
  return arm.frequency >= kSmallestShare * fork.frequency &&
         arm.nodes.size() <= kMostNodesInArm + 1 &&
         std::all_of(arm.nodes.begin(), arm.nodes.end() - 1, isCheap);
}

bool joinsCheapArms(const BasicBlock& join) {
  const BasicBlock& fork = *join.dominator;
  const Node& branch = fork.terminator();
  return join.phis.size() <= kMostSelects && !branch.test()->isOfType() &&
         !isFloat(branch.inputs[0]->kind) &&
         std::ranges::none_of(join.phis,
                              [](const Node* phi) { return needsFloatRegister(phi->kind); }) &&
         std::ranges::all_of(join.predecessors,
                             [&](const BasicBlock* arm) { return isCheapArm(*arm, fork); });
}

void flatten(Graph& graph, BasicBlock& join) {
  BasicBlock& fork = *join.dominator;
  Node* branch = fork.nodes.back();
  fork.nodes.pop_back();
  for (const BasicBlock* arm : fork.successors) {
    for (Node* node : std::span(arm->nodes).first(arm->nodes.size() - 1)) Graph::append(fork, node);
  }
  const size_t ifTrue = join.positionOf(*fork.successors[0]);
  for (Node* phi : join.phis) {
    phi->replacement = graph.newNode(
        op::Select{*branch->test(), phi->kind},
        {branch->inputs[0], branch->inputs[1], phi->inputs[ifTrue], phi->inputs[1 - ifTrue]},
        branch->origin());
    Graph::append(fork, phi->replacement);
  }
  branch->become(op::Goto{}, 0);
  Graph::append(fork, branch);
  join.phis.clear();
  join.predecessors.clear();
  fork.successors.clear();
  Graph::link(fork, join);
}

// The bits of its first input that are all zero exactly when the node is. Zero if there are none.
int64_t maskOf(const Node& node) {
  if (!node.is<op::Binary>() || isFloat(node.kind) || !node.inputs[1]->isConstant()) return 0;
  const int64_t operand = node.inputs[1]->bits();
  if (node.isBinary(BinaryOperation::kAnd)) return operand;
  const bool isByPowerOfTwo = operand > 0 && std::has_single_bit(static_cast<uint64_t>(operand));
  return node.isBinary(BinaryOperation::kRemainder) && isByPowerOfTwo ? operand - 1 : 0;
}

// `(x & mask) == 0` is one instruction, and so is `x % 8 == 0`.
void testBits(Graph& graph, Node& tester, Test& test) {
  const bool comparesWithZero = test.kind == TestKind::kCompare &&
                                test.condition <= Condition::kNotEqual &&
                                tester.inputs[1]->isConstant(0);
  const Node& masked = *tester.inputs[0];
  const int64_t mask = comparesWithZero ? maskOf(masked) : 0;
  if (mask == 0) return;
  test.condition =
      test.condition == Condition::kEqual ? Condition::kNoBitsShared : Condition::kAnyBitShared;
  tester.inputs[0] = masked.inputs[0];
  tester.inputs[1] = graph.constant(masked.kind, mask);
}

}  // namespace

void chooseTestForms(Graph& graph) {
  bool hasFlattened = false;
  for (BasicBlock* block : graph.blocks) {
    if (!endsDiamond(*block)) continue;
    if (!joinsEmptyArms(*block) && !joinsCheapArms(*block)) continue;
    flatten(graph, *block);
    hasFlattened = true;
  }
  if (hasFlattened) {
    graph.order();
    graph.applyReplacements();
  }
  for (const BasicBlock* block : graph.blocks) {
    for (Node* node : block->nodes) {
      if (Test* test = node->test()) testBits(graph, *node, *test);
    }
  }
}

}  // namespace breve::jit
