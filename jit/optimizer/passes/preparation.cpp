#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

// Such an array is always allocated among the young objects.
constexpr int64_t kLongestYoungArray = 256;

void leaveSumsToDeoptimization(Graph& graph) {
  std::vector<bool> isInput(graph.nodeCount());
  graph.forEachNode([&](const Node& user) {
    for (const Node* input : user.inputs) isInput[input->id] = true;
  });
  for (BasicBlock* block : graph.blocks) {
    std::erase_if(block->nodes, [&](Node* node) {
      if (isInput[node->id] || !node->isBinary(BinaryOperation::kAdd) || node->kind != Kind::kInt ||
          !node->inputs[1]->isConstant())
        return false;
      node->become(op::SumInState{}, 2);
      return true;
    });
  }
}

// The fault of the access takes the check's place.
void foldNullChecks(BasicBlock& block) {
  for (size_t i = 0; i + 1 < block.nodes.size(); ++i) {
    const Node& check = *block.nodes[i];
    Node& next = *block.nodes[i + 1];
    if (!check.isNullCheck() || !next.has(kFaultsOnNull) || next.inputs[0] != check.inputs[0])
      continue;
    // An index could lead out of the null region, and a node has room for one state only.
    if ((next.has(kReads | kWrites) && next.index() != nullptr) ||
        (next.state != nullptr && next.state != check.state))
      continue;
    next.faultCause = check.as<op::Guard>().cause;
    next.state = check.state;
    next.virtuals = check.virtuals;
    block.nodes[i] = nullptr;
  }
  std::erase(block.nodes, nullptr);
}

bool makesYoungObject(const Node& node) {
  return node.is<op::New>() || (node.is<op::NewArray>() && node.inputs[0]->isConstant() &&
                                node.inputs[0]->bits() <= kLongestYoungArray);
}

// An object is young until the next safepoint, so stores into it need no barrier.
void placeBarriers(BasicBlock& block, const Node*& youngest) {
  for (Node* node : block.nodes) {
    if (node->has(kSafepoint)) {
      youngest = makesYoungObject(*node) ? node : nullptr;
    } else if (node->has(kWrites) && node->place().type == BasicType::kReference) {
      // The only reference that is a number is null.
      if (node->inputs[0] != youngest && !node->inputs.back()->isConstant())
        node->as<op::Store>().barrier = Barrier::kCard;
    }
  }
}

bool isVolatileStore(const Node& node) {
  return node.has(kWrites) && node.place().ordering == Ordering::kVolatile;
}

void relax(Node& store) {
  Place place = store.place();
  place.ordering = Ordering::kRelease;
  store.become(op::Store{place}, store.inputs.size());
}

// A volatile store waits only to keep later loads behind it. If another such store or an atomic
// operation comes before any load, that one's wait serves both.
void relaxStoresBeforeFences(BasicBlock& block) {
  Node* waiting = nullptr;
  for (Node* node : block.nodes) {
    if (isVolatileStore(*node) || node->is<op::Atomic>()) {
      if (waiting != nullptr) relax(*waiting);
      waiting = node->is<op::Atomic>() ? nullptr : node;
    } else if (waiting != nullptr && !node->isPure() && !node->is<op::Store>()) {
      waiting = nullptr;
    }
  }
}

// No thread can have read a field of an object that is not published yet, so a volatile store to
// it need not wait for anything. Constructors of the concurrent collections' nodes are full of
// them.
void relaxStoresToNewObjects(BasicBlock& block) {
  const Node* unpublished = nullptr;
  for (Node* node : block.nodes) {
    if (node->is<op::New>()) unpublished = node;
    if (unpublished == nullptr) continue;
    const bool accesses = node->has(kReads | kWrites) && node->inputs[0] == unpublished;
    if (std::ranges::count(node->inputs, unpublished) > (accesses ? 1 : 0)) {
      unpublished = nullptr;
    } else if (accesses && isVolatileStore(*node)) {
      relax(*node);
    }
  }
}

bool isEntryPoll(const Node* node) {
  return node->is<op::Poll>() && node->as<op::Poll>().site == op::Poll::Site::kEntry;
}

}  // namespace

void prepareForCode(Graph& graph) {
  leaveSumsToDeoptimization(graph);
  bool checksStack = false;
  std::vector<const Node*> youngest(graph.blocks.size());
  for (BasicBlock* block : graph.blocks) {
    foldNullChecks(*block);
    if (graph.hasMade<op::New>()) relaxStoresToNewObjects(*block);
    relaxStoresBeforeFences(*block);
    if (block->predecessors.size() == 1)
      youngest[block->index] = youngest[block->predecessors[0]->index];
    placeBarriers(*block, youngest[block->index]);
    checksStack = checksStack || block->loop != nullptr ||
                  std::ranges::any_of(block->nodes, [](const Node* node) {
                    return node->has(kRunsJava) || node->is<op::LeafCall>();
                  });
  }
  // Only a method that calls can recurse. A loop's poll would find the stack exhausted too, but
  // with half of the method's work done. A routine may take long, and its caller may be in a loop
  // without a poll.
  if (!checksStack && !settings.stressStudies) std::erase_if(graph.blocks[0]->nodes, isEntryPoll);
}

}  // namespace breve::jit
