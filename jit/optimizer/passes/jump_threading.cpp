// Where paths merge and are at once told apart again, as after an inlined method that returns a
// flag, a case number or an Optional, each path that brings the answer gets its own copy of the
// merge's block.
#include "jit/optimizer/passes/duplicator.h"
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

// Of all the copies of one block together.
constexpr size_t kMostCopiedNodes = 32;
// A rarer path is worth a copy only of a block that does nothing but test.
constexpr float kSmallestShare = 0.05F;

bool isSimple(const Node* node) {
  return Duplicator::canCopy(*node) && !node->has(kSafepoint | kClobbersRegisters);
}

// What the value is on one edge, if it is a phi of the block.
const Node& onEdge(const Node* value, const BasicBlock& block, size_t edge) {
  return value->is<op::Phi>() && value->block == &block ? *value->inputs[edge] : *value;
}

bool decidesEnd(const BasicBlock& block, size_t edge) {
  const Node& end = block.terminator();
  const Node& tested = onEdge(end.inputs[0], block, edge);
  if (&tested == end.inputs[0] || isFloat(tested.kind)) return false;
  if (end.is<op::Switch>()) return tested.isConstant();
  if (end.test()->isOfType()) return tested.isFloating() || tested.type.isExact;
  const Node& other = onEdge(end.inputs[1], block, edge);
  if (tested.is<op::TestValue>()) return other.isConstant();
  return other.isFloating() &&
         (tested.isFloating() || (other.isConstant(0) && tested.type.isNonNull));
}

// The phi would make the object escape.
bool readsNewObject(const BasicBlock& block, size_t edge) {
  return std::ranges::any_of(block.nodes, [&](const Node* node) {
    if (!node->has(kReads)) return false;
    const Node& base = onEdge(node->inputs[0], block, edge);
    return &base != node->inputs[0] && base.has(kAllocates);
  });
}

std::vector<BasicBlock*> sourcesToThread(const BasicBlock& block) {
  std::vector<BasicBlock*> sources;
  const bool chooses = block.terminator().is<op::Branch>() || block.terminator().is<op::Switch>();
  if (block.phis.empty() || !chooses || block.isLoopHeader() ||
      !std::ranges::all_of(block.nodes, isSimple))
    return sources;
  const size_t most =
      std::min(block.predecessors.size() - 1, kMostCopiedNodes / block.nodes.size());
  for (size_t edge = 0; edge < block.predecessors.size() && sources.size() < most; ++edge) {
    BasicBlock* source = block.predecessors[edge];
    if (block.nodes.size() > 1 && source->frequency < kSmallestShare * block.frequency) continue;
    if (decidesEnd(block, edge) || readsNewObject(block, edge)) sources.push_back(source);
  }
  return sources;
}

}  // namespace

bool threadJumps(Graph& graph) {
  Duplicator duplicator(graph);
  // Copying adds blocks.
  for (BasicBlock* block : std::vector(graph.blocks.begin(), graph.blocks.end())) {
    const std::vector<BasicBlock*> sources = sourcesToThread(*block);
    if (sources.empty()) continue;
    graph.verdicts.success(block->terminator(), "paths that decide this test skip it");
    duplicator.copy({block}, sources);
  }
  return duplicator.finish();
}

}  // namespace breve::jit
