// Graph::order. The builder makes only reducible graphs, so an edge to an earlier block in reverse
// postorder is a back edge.
#include "jit/optimizer/ir/graph.h"

namespace breve::jit {
namespace {

constexpr uint32_t kUnreached = UINT32_MAX;

// Leaves each reached block's position in `index`. The likeliest successor follows its block.
std::vector<BasicBlock*> reversePostorder(const List<BasicBlock*>& blocks) {
  for (BasicBlock* block : blocks) {
    block->index = kUnreached;
    block->loop = nullptr;
  }
  std::vector<BasicBlock*> order;
  order.reserve(blocks.size());
  std::vector<BasicBlock*> path = {blocks[0]};
  blocks[0]->index = 0;
  while (!path.empty()) {
    BasicBlock* next = nullptr;
    for (BasicBlock* successor : path.back()->successors) {
      if (successor->index != kUnreached) continue;
      if (next == nullptr || successor->frequency <= next->frequency) next = successor;
    }
    if (next == nullptr) {
      order.push_back(path.back());
      path.pop_back();
    } else {
      next->index = 0;
      path.push_back(next);
    }
  }
  std::ranges::reverse(order);
  for (uint32_t i = 0; i < order.size(); ++i) order[i]->index = i;
  return order;
}

void dropUnreachedPredecessors(BasicBlock& block) {
  for (size_t i = block.predecessors.size(); i-- > 0;) {
    if (block.predecessors[i]->index == kUnreached) block.removePredecessor(*block.predecessors[i]);
  }
}

// Inner loops have been found already.
void gatherLoop(Loop& loop) {
  loop.header->loop = &loop;
  std::vector<BasicBlock*> waiting(loop.header->predecessors.begin() + 1,
                                   loop.header->predecessors.end());
  while (!waiting.empty()) {
    BasicBlock* block = waiting.back();
    waiting.pop_back();
    if (block->loop == nullptr) {
      block->loop = &loop;
      waiting.insert(waiting.end(), block->predecessors.begin(), block->predecessors.end());
      continue;
    }
    Loop* outermost = block->loop;
    while (outermost->parent != nullptr) outermost = outermost->parent;
    if (outermost == &loop) continue;
    outermost->parent = &loop;
    waiting.push_back(&outermost->preheader());
  }
}

// Appends the blocks of `loop`, or of the whole method, each inner loop whole at its header's
// place.
void place(std::span<BasicBlock* const> order, size_t first, Loop* loop,
           List<BasicBlock*>& blocks) {
  for (size_t i = first; i < (loop == nullptr ? order.size() : loop->end); ++i) {
    BasicBlock* block = order[i];
    if (block->loop == loop) {
      blocks.push_back(block);
    } else if (block->isLoopHeader() && block->loop->parent == loop) {
      place(order, i, block->loop, blocks);
    }
  }
  if (loop != nullptr) loop->end = static_cast<uint32_t>(blocks.size());
}

}  // namespace

void Graph::order() {
  const std::vector<BasicBlock*> order = reversePostorder(blocks);
  for (BasicBlock* block : order) dropUnreachedPredecessors(*block);
  loops.clear();
  for (size_t i = order.size(); i-- > 1;) {
    if (order[i]->predecessors.back()->index < i) continue;
    gatherLoop(*loops.emplace_back(make<Loop>(order[i])));
  }
  // Until a loop is placed, `end` is where its last block lies in `order`.
  for (const BasicBlock* block : order) {
    for (Loop* loop = block->loop; loop != nullptr; loop = loop->parent)
      loop->end = block->index + 1;
  }
  blocks.clear();
  place(order, 0, nullptr, blocks);
  for (uint32_t i = 1; i < blocks.size(); ++i) {
    blocks[i]->index = i;
    blocks[i]->findDominator(blocks[i]->isLoopHeader() ? 1 : blocks[i]->predecessors.size());
  }
}

}  // namespace breve::jit
