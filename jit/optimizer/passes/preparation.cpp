#include "jit/code/compiled_method.h"
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

// Such an array is always allocated among the young objects.
constexpr int64_t kLongestYoungArray = 256;

// The fault of the access takes the check's place.
void foldNullChecks(BasicBlock& block) {
  for (size_t i = 0; i + 1 < block.nodes.size(); ++i) {
    const Node& check = *block.nodes[i];
    Node& next = *block.nodes[i + 1];
    if (!check.isNullCheck() || next.inputs.empty() || next.inputs[0] != check.inputs[0]) continue;
    const bool isAccess = (next.op == Op::kLoad || next.op == Op::kStore) &&
                          next.index() == nullptr && next.access() != Access::kElement &&
                          next.value < kNullRegion;
    const bool isClassCheck = next.op == Op::kGuard && next.test.kind != TestKind::kCompare &&
                              !next.checksNull && next.state == check.state;
    if (!isAccess && !isClassCheck) continue;
    next.faultCause = check.cause;
    next.state = check.state;
    next.virtuals = check.virtuals;
    block.nodes[i] = nullptr;
  }
  std::erase(block.nodes, nullptr);
}

// An object is young until the next safepoint, so stores into it need no barrier.
void placeBarriers(BasicBlock& block, const Node*& youngest) {
  for (Node* node : block.nodes) {
    if (node->isSafepoint()) {
      const bool isSmall =
          node->op == Op::kNew || (node->op == Op::kNewArray && node->inputs[0]->isConstant() &&
                                   node->inputs[0]->value <= kLongestYoungArray);
      youngest = isSmall ? node : nullptr;
    } else if ((node->op == Op::kStore || node->op == Op::kAtomic) &&
               node->memoryType == BasicType::kReference) {
      node->needsBarrier = node->op == Op::kAtomic ||
                           (node->inputs[0] != youngest && !node->inputs.back()->isConstant());
    }
  }
}

}  // namespace

void prepareForCode(Graph& graph) {
  bool checksStack = false;
  std::vector<const Node*> youngest(graph.blocks.size());
  for (BasicBlock* block : graph.blocks) {
    foldNullChecks(*block);
    if (block->predecessors.size() == 1)
      youngest[block->index] = youngest[block->predecessors[0]->index];
    placeBarriers(*block, youngest[block->index]);
    checksStack |=
        block->loop != nullptr || std::ranges::any_of(block->nodes, [](const Node* node) {
          return node->op == Op::kCall && node->call() != CallKind::kRuntime;
        });
  }
  // Only a method that calls can recurse. A loop's poll would find the stack exhausted too, but
  // with half of the method's work done.
  if (!checksStack)
    std::erase_if(graph.blocks[0]->nodes, [](const Node* node) { return node->isEntryPoll(); });
}

}  // namespace breve::jit
