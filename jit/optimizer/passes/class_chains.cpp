// A polymorphic call tests its receiver for one class after another. Such a chain loads the class
// once, and so too a field of a superclass that several of the inlined methods begin by reading.
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

bool testsExactly(const Node& node) {
  return node.isCheck() && node.test()->kind == TestKind::kExact;
}

// The node that runs next if the test finds its class, or if it does not. Null where it
// deoptimizes.
Node* following(const Node& test, bool findsClass) {
  const bool holds = findsClass == (test.test()->condition == Condition::kEqual);
  if (test.is<op::Branch>()) return test.block->successors[holds ? 0 : 1]->nodes[0];
  return holds ? std::ranges::find(test.block->nodes, &test)[1] : nullptr;
}

std::vector<Node*> chainFrom(Node& first) {
  std::vector<Node*> chain;
  for (Node* test = &first;
       test != nullptr && testsExactly(*test) && test->inputs[0] == first.inputs[0];
       test = following(*test, false))
    chain.push_back(test);
  return chain;
}

// Whether it is a load that needs none of the tests.
bool readsInheritedField(const Node* node, const Node& receiver) {
  return node != nullptr && node->has(kReads) && node->inputs[0] == &receiver &&
         node->place().isTracked() && node->place().field != nullptr &&
         receiver.type.type != nullptr &&
         receiver.type.type->isSubtypeOf(*node->place().field->holder);
}

// False if no load is replaced.
bool shareField(Graph& graph, std::span<Node* const> chain) {
  std::vector<Node*> loads;
  for (const Node* test : chain) {
    Node* next = following(*test, true);
    if (readsInheritedField(next, *test->inputs[0]) &&
        (loads.empty() || next->place() == loads[0]->place()))
      loads.push_back(next);
  }
  if (loads.size() < 2) return false;
  Node* shared = Graph::insertAtEnd(*chain[0]->block, graph.copyNode(*loads[0], loads[0]->inputs));
  for (Node* load : loads) load->replacement = shared;
  return true;
}

}  // namespace

void shareLoadsOfClassChains(Graph& graph) {
  bool hasReplaced = false;
  for (BasicBlock* block : graph.blocks) {
    Node& first = block->terminator();
    const std::vector<Node*> chain = chainFrom(first);
    if (chain.size() < 2) continue;
    Node* word =
        Graph::insertAtEnd(*block, graph.newNode(op::ClassOf{}, first.inputs, first.origin()));
    graph.verdicts.success(first, "the tests for several classes share one load");
    hasReplaced |= shareField(graph, chain);
    for (Node* test : chain) {
      Node* type = graph.newNode(op::ClassConstant{test->test()->type});
      graph.setPredicate(*test, Predicate::compare(word, test->test()->condition, type));
    }
  }
  if (hasReplaced) graph.applyReplacements();
}

}  // namespace breve::jit
