// Accesses to neighbouring elements, as when bytes are put together into a word, need only the
// checks of the lowest index and the highest. Both are made at the first access.
#include <map>

#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

// So small a distance cannot take an index that is in bounds all the way round to another.
constexpr int64_t kLargestOffset = 1 << 20;
// A later check that runs less often may be one that the program avoids for good reason.
constexpr float kLeastShare = 0.999F;

// A check of `base + offset`. A constant index has no base.
struct IndexCheck {
  Node* guard;
  Node* base;
  int64_t offset;
};

using Group = std::vector<IndexCheck>;

std::optional<IndexCheck> asIndexCheck(Node& node) {
  const auto* guard = node.tryAs<op::Guard>();
  if (guard == nullptr || guard->cause != DeoptCause::kRangeCheck || guard->test.isOfType())
    return std::nullopt;
  const size_t side = node.inputs[1]->is<op::ArrayLength>() ? 0 : 1;
  const Condition condition = side == 0 ? guard->test.condition : mirrored(guard->test.condition);
  if (condition != Condition::kBelow || !node.inputs[1 - side]->is<op::ArrayLength>())
    return std::nullopt;
  Node* index = node.inputs[side];
  IndexCheck check{&node, index, 0};
  if (index->isConstant()) check = {&node, nullptr, index->bits()};
  if (index->isBinary(BinaryOperation::kAdd) && index->inputs[1]->isConstant())
    check = {&node, index->inputs[0], index->inputs[1]->bits()};
  const int64_t lowest = check.base == nullptr ? 0 : -kLargestOffset;
  return check.offset >= lowest && check.offset <= kLargestOffset ? std::optional(check)
                                                                  : std::nullopt;
}

Node* lengthIn(const Node& guard) {
  return guard.inputs[guard.inputs[1]->is<op::ArrayLength>() ? 1 : 0];
}

bool alwaysLeadsTo(const BasicBlock& first, const BasicBlock& later) {
  return first.loop == later.loop && later.frequency >= kLeastShare * first.frequency &&
         first.dominates(later);
}

std::vector<Group> findGroups(const Graph& graph) {
  std::vector<Group> groups;
  std::map<std::pair<const Node*, const Node*>, size_t> latest;  // by base and length
  for (const BasicBlock* block : graph.blocks) {
    for (Node* node : block->nodes) {
      const std::optional<IndexCheck> check = asIndexCheck(*node);
      if (!check) continue;
      auto [entry, isNew] = latest.try_emplace({check->base, lengthIn(*node)});
      if (isNew || !alwaysLeadsTo(*groups[entry->second][0].guard->block, *block)) {
        entry->second = groups.size();
        groups.emplace_back();
      }
      groups[entry->second].push_back(*check);
    }
  }
  return groups;
}

void checkAtFirst(Graph& graph, const IndexCheck& first, int64_t offset) {
  const Node& original = *first.guard;
  const auto insert = [&](Node* node) {
    node->block = original.block;
    node->block->nodes.insert(std::ranges::find(node->block->nodes, &original), node);
    return node;
  };
  Node* index = graph.constant(Kind::kInt, offset);
  if (first.base != nullptr) {
    index = insert(
        graph.newNode(op::Binary{BinaryOperation::kAdd}, {first.base, index}, original.origin()));
  }
  Node* guard = insert(graph.newTester(
      op::Guard{.cause = DeoptCause::kSharperCheck},
      Predicate::compare(index, Condition::kBelow, lengthIn(original)), original.origin()));
  guard->state = original.state;
  guard->virtuals = original.virtuals;
}

}  // namespace

bool mergeNeighbouringChecks(Graph& graph) {
  std::vector<bool> isMerged(graph.nodeCount());
  bool changed = false;
  for (const Group& group : findGroups(graph)) {
    const IndexCheck& first = group[0];
    const FrameState& state = *first.guard->state;
    if (group.size() <= (first.base == nullptr ? 1 : 2) ||
        hasFailed(*state.scope->method->body, state.bci, DeoptCause::kSharperCheck))
      continue;
    const auto [lowest, highest] = std::ranges::minmax(group, {}, &IndexCheck::offset);
    if (first.base != nullptr) checkAtFirst(graph, first, lowest.offset);
    checkAtFirst(graph, first, highest.offset);
    for (const IndexCheck& check : group) isMerged[check.guard->id] = true;
    graph.verdicts.success(*first.guard, "the bounds of neighbouring elements are checked at once");
    changed = true;
  }
  if (!changed) return false;
  isMerged.resize(graph.nodeCount());
  for (BasicBlock* block : graph.blocks)
    std::erase_if(block->nodes, [&](const Node* node) { return isMerged[node->id]; });
  return true;
}

}  // namespace breve::jit
