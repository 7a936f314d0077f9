// Loop unswitching: a small loop that branches on something invariant is copied, and a branch
// before it chooses between the two. Such branches are common where library code is inlined, since
// its profile is that of all its users.
#include "jit/optimizer/passes/duplicator.h"
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

constexpr size_t kMostNodes = 120;
// Of all the loops that one run of the pass copies.
constexpr size_t kMostCopiedNodes = 400;
constexpr float kFewestIterations = 8;
// A branch or a call that fewer of the iterations reach does not count.
constexpr float kSmallestShare = 0.4F;

// Zero unless the loop is innermost, can be copied and is not bound by calls.
size_t sizeOf(const Graph& graph, const Loop& loop) {
  size_t size = 0;
  for (const BasicBlock* block : graph.blocksOf(loop)) {
    const bool isUsual = block->frequency >= kSmallestShare * loop.header->frequency;
    const auto isObstacle = [&](const Node* node) {
      return !Duplicator::canCopy(*node) || (isUsual && node->has(kRunsJava));
    };
    size += block->nodes.size();
    if (block->loop != &loop || size > kMostNodes || std::ranges::any_of(block->nodes, isObstacle))
      return 0;
  }
  return size;
}

// A test of a type may need a null check that stays in the loop.
const Node* findInvariantBranch(const Graph& graph, const Loop& loop) {
  for (const BasicBlock* block : graph.blocksOf(loop)) {
    const Node& end = block->terminator();
    if (end.is<op::Branch>() && !end.test()->isOfType() && !isFloat(end.inputs[0]->kind) &&
        block->frequency >= kSmallestShare * loop.header->frequency &&
        loop.isInvariant(*end.inputs[0]) && loop.isInvariant(*end.inputs[1]))
      return &end;
  }
  return nullptr;
}

// Ends the preheader with the branch. Both its ways lead to a new preheader, which is returned.
BasicBlock& forkBefore(Graph& graph, const Loop& loop, const Node& branch) {
  BasicBlock& fork = loop.preheader();
  BasicBlock& entry = *graph.newBlock(fork.frequency);
  const auto loopEntry = std::ranges::find_if(fork.nodes, &Node::is<op::LoopEntry>);
  Graph::append(entry, *loopEntry);
  fork.nodes.erase(loopEntry);
  Graph::append(entry, fork.nodes.back());
  fork.nodes.pop_back();
  entry.successors.push_back(loop.header);
  loop.header->predecessors[0] = &entry;

  Graph::append(fork, graph.copyNode(branch, branch.inputs));
  fork.successors.clear();
  for (int way = 0; way < 2; ++way) {
    BasicBlock& edge = *graph.newBlock(fork.frequency / 2);
    Graph::append(edge, graph.newNode(op::Goto{}, {}, branch.origin()));
    Graph::link(fork, edge);
    Graph::link(edge, entry);
  }
  return entry;
}

}  // namespace

bool unswitchLoops(Graph& graph) {
  Duplicator duplicator(graph);
  size_t copied = 0;
  for (const Loop* loop : graph.loops) {
    if (loop->header->frequency < kFewestIterations * loop->preheader().frequency) continue;
    const Node* branch = findInvariantBranch(graph, *loop);
    const size_t size = branch == nullptr ? 0 : sizeOf(graph, *loop);
    if (size == 0 || copied + size > kMostCopiedNodes) continue;
    graph.verdicts.success(*branch, "the loop is copied for each outcome of this test");
    copied += size;
    std::vector<BasicBlock*> region = {&forkBefore(graph, *loop, *branch)};
    std::ranges::copy(graph.blocksOf(*loop), std::back_inserter(region));
    const std::array sources = {region[0]->predecessors[1]};
    duplicator.copy(std::move(region), sources);
  }
  return duplicator.finish();
}

}  // namespace breve::jit
