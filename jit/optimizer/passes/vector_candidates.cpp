#include "jit/optimizer/passes/vector_candidates.h"

#include "jit/optimizer/passes/loops.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;

constexpr size_t kMostNodes = 120;
constexpr int kDeepestOperand = 8;
// Keeps a stride's product with any count of iterations within a long.
constexpr int64_t kLargestStride = 1 << 20;

std::optional<int64_t> ifSmall(int64_t stride) {
  return stride >= -kLargestStride && stride <= kLargestStride ? std::optional(stride)
                                                               : std::nullopt;
}

std::string_view describeObstacle(const Node& node) {
  if (node.has(kRunsJava) || node.is<op::LeafCall>()) return "not vectorized: it makes a call";
  if (node.has(kAllocates) || node.is<op::Box>()) return "not vectorized: it allocates";
  if (node.isCheck()) return "not vectorized: a check or an exit depends on the data";
  if (!node.has(kReads | kWrites)) return "not vectorized: vectors lack an operation";
  if (node.place().type == BasicType::kReference) return "not vectorized: it works on objects";
  return "not vectorized: an access does not go from one element to the next";
}

}  // namespace

std::optional<int64_t> VectorCandidate::strideOf(const Node& node, int depth) const {
  if (isSteady(node)) return 0;
  if ((node.kind != Kind::kInt && node.kind != Kind::kLong) || depth == kDeepestOperand)
    return std::nullopt;
  if (node.is<op::Phi>()) {
    const Node& next = *node.inputs[1];
    const bool counts = node.block == loop.header && next.isBinary(kAdd) &&
                        next.inputs[0] == &node && next.inputs[1]->isConstant();
    return counts ? ifSmall(next.inputs[1]->bits()) : std::nullopt;
  }
  if (!node.is<op::Convert>() && !node.is<op::Binary>()) return std::nullopt;
  const std::optional<int64_t> left = strideOf(*node.inputs[0], depth + 1);
  if (!left || node.is<op::Convert>()) return left;
  const Node& right = *node.inputs[1];
  if (node.isBinary(kAdd) || node.isBinary(kSubtract)) {
    const std::optional<int64_t> other = strideOf(right, depth + 1);
    return other ? ifSmall(*left + (node.isBinary(kAdd) ? *other : -*other)) : std::nullopt;
  }
  if (!right.isConstant() || !ifSmall(right.bits())) return std::nullopt;
  if (node.isBinary(kMultiply)) return ifSmall(*left * right.bits());
  const bool shiftsALittle = node.isBinary(kShiftLeft) && right.bits() >= 0 && right.bits() < 20;
  return shiftsALittle ? ifSmall(*left << right.bits()) : std::nullopt;
}

int VectorCandidate::directionOf(const Node& access) const {
  if (!isSteady(*access.inputs[0]) || access.index() == nullptr) return 0;
  const int64_t bytes = strideOf(*access.index()).value_or(0) << access.place().shift;
  const int64_t size = int64_t{1} << sizeShift(access.place().type);
  return bytes == size ? 1 : bytes == -size ? -1 : 0;
}

bool VectorCandidate::isConditional(const BasicBlock& block) const {
  return !runsInEveryIteration(loop, block);
}

std::optional<Predicate> VectorCandidate::conditionToStay(const Node& node) const {
  if (node.is<op::Guard>()) return node.predicate();
  if (!node.is<op::Branch>()) return std::nullopt;
  const auto& successors = node.block->successors;
  if (!loop.contains(*successors[1])) return node.predicate();
  return loop.contains(*successors[0]) ? std::nullopt : std::optional(!node.predicate());
}

// It will be computed once, whatever the branches in the loop say. Those only compare numbers, so
// all that they can make safe is a division or an index.
bool VectorCandidate::becomesSteady(const Node& node) const {
  if (!node.isPure() && !node.has(kReads)) return false;
  const bool mayBeUnsafe =
      node.dividesIntegers() || (node.has(kReads) && node.place().aliasing != Aliasing::kField);
  return !(mayBeUnsafe && isConditional(*node.block)) &&
         std::ranges::all_of(node.inputs, [&](const Node* input) { return isSteady(*input); });
}

bool VectorCandidate::isBound(const Predicate& stays) const {
  const bool isLeftSteady = isSteady(*stays.left);
  const bool isRightSteady = stays.right == nullptr || isSteady(*stays.right);
  if (isLeftSteady == isRightSteady) return isLeftSteady;
  const Condition condition = stays.test.condition;
  if (stays.test.isOfType() || testsBits(condition) || condition == Condition::kEqual) return false;
  const int64_t stride = strideOf(isLeftSteady ? *stays.right : *stays.left).value_or(0);
  return condition == Condition::kNotEqual ? stride == 1 || stride == -1 : stride != 0;
}

bool VectorCandidate::admit(Node& node) {
  if (node.is<op::Poll>() || node.is<op::Goto>()) return true;
  // The loop itself keeps the object alive across the vectors, which have no safepoint.
  if (node.is<op::KeepAlive>()) return isSteady(*node.inputs[0]);
  nodes.push_back(&node);
  if (node.kind == Kind::kVector) return false;
  if (const auto stays = conditionToStay(node)) return isBound(*stays);
  if (node.is<op::Branch>()) return node.inputs[0]->kind != Kind::kReference;
  if (node.has(kReads | kWrites) && node.place().ordering != Ordering::kPlain) return false;
  if (becomesSteady(node)) return steady_.insert(&node).second;
  if (!node.has(kReads | kWrites)) return node.isPure();
  const Place& place = node.place();
  const int direction = directionOf(node);
  (direction > 0 ? rises : falls) = true;
  // Only an array has a length, to show that the lanes which a branch leaves out can be reached.
  return direction != 0 && place.type != BasicType::kReference && !place.isVector() &&
         (place.isInArray() || !isConditional(*node.block));
}

std::optional<VectorCandidate> VectorCandidate::of(Graph& graph, const Loop& loop) {
  const auto refuse = [&](std::string_view reason, const Node* obstacle = nullptr) {
    graph.verdicts.miss(loop.start(), reason, obstacle);
    return std::nullopt;
  };
  const auto isOwn = [&](const BasicBlock* block) { return block->loop == &loop; };
  if (!std::ranges::all_of(graph.blocksOf(loop), isOwn)) return std::nullopt;
  if (loop.header->predecessors.size() != 2)
    return refuse("not vectorized: several paths lead back to its top");
  VectorCandidate candidate(loop);
  for (const BasicBlock* block : graph.blocksOf(loop)) {
    for (Node* node : block->nodes) {
      if (candidate.nodes.size() == kMostNodes) return refuse("not vectorized: it is too large");
      if (!candidate.admit(*node)) return refuse(describeObstacle(*node), node);
    }
  }
  for (Node* phi : loop.header->phis) {
    if (phi->kind == Kind::kReference || phi->kind == Kind::kVector)
      return refuse("not vectorized: it works on objects");
    if (!candidate.strideOf(*phi)) candidate.accumulators.push_back(phi);
  }
  const bool ends = std::ranges::any_of(candidate.nodes, [&](const Node* node) {
    const auto stays = candidate.conditionToStay(*node);
    return stays && stays->right != nullptr &&
           candidate.isSteady(*stays->left) != candidate.isSteady(*stays->right);
  });
  if (!ends) return refuse("not vectorized: it has no counter with a fixed limit");
  if (!candidate.rises && !candidate.falls) return refuse("not vectorized: it walks no array");
  return candidate;
}

}  // namespace breve::jit
