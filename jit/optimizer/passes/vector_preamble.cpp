#include "jit/optimizer/passes/vector_preamble.h"

#include <bit>

namespace breve::jit {
namespace {

using enum BinaryOperation;
using enum Condition;

constexpr float kBypassShare = 0.01F;
constexpr int64_t kLargestDistance = 1 << 20;

// An index, less a small constant that is added to it.
std::pair<const Node*, int64_t> split(const Node* index) {
  const bool adds = index != nullptr && index->isBinary(kAdd) && index->inputs[1]->isConstant();
  const int64_t added = adds ? index->inputs[1]->bits() : 0;
  const bool isSmall = added > -kLargestDistance && added < kLargestDistance;
  return adds && isSmall ? std::pair<const Node*, int64_t>(index->inputs[0], added)
                         : std::pair(index, int64_t{0});
}

// By how many bytes `later` would lie after `earlier`, if they had the same base.
std::optional<int64_t> distanceInOneBase(const Node& earlier, const Node& later) {
  const auto [earlierIndex, earlierAdded] = split(earlier.index());
  const auto [laterIndex, laterAdded] = split(later.index());
  if (earlierIndex != laterIndex || earlier.place().shift != later.place().shift)
    return std::nullopt;
  return ((laterAdded - earlierAdded) << later.place().shift) + later.place().offset -
         earlier.place().offset;
}

bool mayConflict(const Node& first, const Node& second) {
  if (!first.has(kWrites) && !second.has(kWrites)) return false;
  const Place& written = (first.has(kWrites) ? first : second).place();
  const Place& other = (first.has(kWrites) ? second : first).place();
  return written.aliasing == Aliasing::kRaw || !other.isTracked() || written.mayOverwrite(other);
}

bool moveTogether(const VectorCandidate& candidate, const Node& first, const Node& second) {
  return candidate.directionOf(first) == candidate.directionOf(second) &&
         sizeShift(first.place().type) == sizeShift(second.place().type);
}

// A vector does the earlier access of several iterations before the later access of any, which is
// wrong if the later one runs a little ahead.
bool runsJustAhead(const VectorCandidate& candidate, const Node& later, int64_t distance,
                   uint32_t lanes) {
  const int64_t ahead = distance * candidate.directionOf(later);
  return ahead > 0 && ahead < int64_t{lanes} << sizeShift(later.place().type);
}

}  // namespace

bool VectorPreamble::alwaysOverlaps(const VectorCandidate& candidate, uint32_t lanes) {
  std::vector<const Node*> earlierOnes;
  for (const Node* later : candidate.nodes) {
    if (!candidate.walks(*later)) continue;
    for (const Node* earlier : earlierOnes) {
      if (earlier->inputs[0] == later->inputs[0] && mayConflict(*earlier, *later) &&
          runsJustAhead(candidate, *later, distanceInOneBase(*earlier, *later).value_or(0), lanes))
        return true;
    }
    earlierOnes.push_back(later);
  }
  return false;
}

// The nodes are met in the order of the first iteration, so each is safe where it is copied.
Node* VectorPreamble::build(uint32_t lanes, int64_t fewest) {
  for (Node* node : candidate_.nodes) {
    if (const auto stays = candidate_.conditionToStay(*node)) passTest(*stays);
    if (candidate_.isSteady(*node)) firstValueOf(*node);
    if (!node->has(kReads | kWrites)) continue;
    accesses_.push_back(node);
    if (candidate_.walks(*node) && candidate_.isConditional(*node->block)) {
      Node* length = compose_.add(op::ArrayLength{}, {firstValueOf(*node->inputs[0])});
      limitBy(*node->index(), kBelow, length);
    }
    findAddress(*node);
  }
  count_ = compose_.scalar(kAdd, furtherIterations_, 1);
  require(Predicate::compare(count_, kGreaterOrEqual, graph_.constant(Kind::kLong, fewest)));
  for (size_t i = 0; i < accesses_.size(); ++i) {
    for (const Node* later : std::span(accesses_).subspan(i + 1)) {
      if (mayConflict(*accesses_[i], *later)) requireApart(*accesses_[i], *later, lanes);
    }
  }
  return count_;
}

Node* VectorPreamble::firstValueOf(Node& node) {
  if (candidate_.loop.isInvariant(node)) return &node;
  if (node.is<op::Phi>()) return node.inputs[0];
  if (const auto known = firstValues_.find(&node); known != firstValues_.end())
    return known->second;
  std::vector<Node*> inputs;
  for (Node* input : node.inputs) inputs.push_back(firstValueOf(*input));
  // A long follows the int that it is made of only until that wraps around.
  if (const int64_t stride = isWidenedInt(node) ? candidate_.strideOf(node).value_or(0) : 0) {
    Node* end = graph_.constant(Kind::kInt, stride > 0 ? INT32_MAX : INT32_MIN);
    limitBy(compose_.scalar(kSubtract, stride > 0 ? end : inputs[0], stride > 0 ? inputs[0] : end),
            stride);
  }
  Node* copy = graph_.copyNode(node, inputs);
  Graph::append(*block_, copy);
  return firstValues_[&node] = copy;
}

void VectorPreamble::require(const Predicate& predicate) {
  BasicBlock& from = *block_;
  Graph::append(from, graph_.newTester(op::Branch{}, predicate, candidate_.nodes[0]->origin()));
  block_ = graph_.newBlock(from.frequency);
  Graph::link(from, *block_);
  Graph::link(from, *bypasses_.emplace_back(graph_.newBlock(from.frequency * kBypassShare)));
}

// To at most 2^32, which also bounds how long a safepoint waits.
Node* VectorPreamble::asUnsignedLong(Node* value) {
  Node* most = graph_.constant(Kind::kLong, UINT32_MAX);
  if (value->kind == Kind::kInt)
    return compose_.scalar(kAnd, compose_.scalarAs(Kind::kLong, value), most);
  return compose_.add(op::Select{{.condition = kBelow}, Kind::kLong}, {value, most, value, most});
}

// A counter may move by `room`, which is unsigned. A stride is rounded up to a power of two.
void VectorPreamble::limitBy(Node* room, int64_t stride) {
  const auto shift = std::bit_width(static_cast<uint64_t>(std::abs(stride)) - 1);
  Node* steps = compose_.scalar(kShiftRightUnsigned, asUnsignedLong(room), shift);
  furtherIterations_ =
      furtherIterations_ == nullptr ? steps : compose_.scalar(kMinimum, furtherIterations_, steps);
}

// A counter that moves away from its limit passes until it wraps around.
void VectorPreamble::limitBy(Node& counter, Condition stays, Node* limit) {
  Node* first = firstValueOf(counter);
  require(Predicate::compare(first, stays, limit));
  const int64_t stride = candidate_.strideOf(counter).value_or(1);
  const bool rises = stride > 0;
  const bool staysBelow =
      stays == kLess || stays == kLessOrEqual || stays == kBelow || stays == kBelowOrEqual;
  bool isStrict = stays == kNotEqual || stays == kLess || stays == kGreater || stays == kBelow ||
                  stays == kAbove;
  if (stays != kNotEqual && staysBelow != rises) {
    const Range range = isUnsigned(stays) ? Range{0, -1} : Range::of(counter.kind);
    limit = graph_.constant(counter.kind, rises ? range.high : range.low);
    isStrict = false;
  }
  Node* room = compose_.scalar(kSubtract, rises ? limit : first, rises ? first : limit);
  limitBy(compose_.scalar(kAdd, room, isStrict ? -1 : 0), stride);
}

void VectorPreamble::passTest(const Predicate& stays) {
  const auto [test, left, right] = stays;
  if (!candidate_.isSteady(*left)) {
    limitBy(*left, test.condition, firstValueOf(*right));
  } else if (right != nullptr && !candidate_.isSteady(*right)) {
    limitBy(*right, mirrored(test.condition), firstValueOf(*left));
  } else {
    require({test, firstValueOf(*left), right == nullptr ? nullptr : firstValueOf(*right)});
  }
}

// Neighbours share a register. Both indices are in bounds, so nothing wraps around between them.
void VectorPreamble::findAddress(const Node& access) {
  for (const Node* known : accesses_) {
    const auto distance = distanceInOneBase(*known, access);
    if (known == &access || known->inputs[0] != access.inputs[0] || !distance) continue;
    const FirstAddress near = addresses_[known];
    addresses_[&access] = {near.base, static_cast<int32_t>(near.offset + *distance)};
    return;
  }
  Node* base = firstValueOf(*access.inputs[0]);
  if (base->kind != Kind::kLong) base = compose_.add(op::MoveBits{Kind::kLong}, {base});
  if (Node* index = access.index()) {
    index = compose_.scalarAs(Kind::kLong, firstValueOf(*index));
    if (!index->isConstant(0))
      base = compose_.scalar(kAdd, base, compose_.scalar(kShiftLeft, index, access.place().shift));
  }
  addresses_[&access] = {base, access.place().offset};
}

Node* VectorPreamble::wholeAddressOf(const Node& access) {
  return compose_.scalar(kAdd, addresses_[&access].base, addresses_[&access].offset);
}

void VectorPreamble::requireApart(const Node& earlier, const Node& later, uint32_t lanes) {
  if (moveTogether(candidate_, earlier, later)) {
    // Then they are as far apart as this, or in different arrays.
    const bool haveKnownDistance = earlier.inputs[0] == later.inputs[0] ||
                                   (earlier.place().isInArray() && later.place().isInArray());
    const auto known = haveKnownDistance ? distanceInOneBase(earlier, later) : std::nullopt;
    if (known && !runsJustAhead(candidate_, later, *known, lanes)) return;
    const bool rises = candidate_.directionOf(later) > 0;
    Node* from = wholeAddressOf(rises ? earlier : later);
    Node* ahead = compose_.scalar(kSubtract, wholeAddressOf(rises ? later : earlier), from);
    const int64_t bytes = int64_t{lanes} << sizeShift(later.place().type);
    require(Predicate::compare(compose_.scalar(kAdd, ahead, -1), kAboveOrEqual,
                               graph_.constant(Kind::kLong, bytes - 1)));
    return;
  }
  // Otherwise all that the one reaches must lie outside all that the other does.
  const auto extentOf = [&](const Node& access) {
    const int64_t size = int64_t{1} << sizeShift(access.place().type);
    Node* start = wholeAddressOf(access);
    if (!candidate_.walks(access)) return std::pair(start, graph_.constant(Kind::kLong, size));
    Node* bytes = compose_.scalar(kShiftLeft, count_, sizeShift(access.place().type));
    if (candidate_.directionOf(access) < 0)
      start = compose_.scalar(kAdd, compose_.scalar(kSubtract, start, bytes), size);
    return std::pair(start, bytes);
  };
  const auto [first, firstBytes] = extentOf(earlier);
  const auto [second, secondBytes] = extentOf(later);
  require(Predicate::compare(compose_.scalar(kSubtract, second, first), kAboveOrEqual, firstBytes));
  require(
      Predicate::compare(compose_.scalar(kSubtract, first, second), kAboveOrEqual, secondBytes));
}

}  // namespace breve::jit
