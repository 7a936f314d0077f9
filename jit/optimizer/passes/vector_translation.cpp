// An integer is computed in lanes only as wide as its user needs, since the low bits of a sum or a
// product depend on low bits alone. Where all bits matter, as in a comparison, the lanes are as
// wide as the value's range needs. Both arms of a branch are computed, and masks choose between
// them.
#include "jit/optimizer/passes/vector_translation.h"

#include <map>

#include "jit/assembler/vector_assembler.h"
#include "jit/code/calling_convention.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;
using Lane = BasicType;

Lane integerLike(Lane lane) { return VectorShape::integerOfShift(sizeShift(lane)); }
Lane wholeLaneOf(const Node& node) { return frameTypeOf(node.kind); }
Lane laneOfAccess(const Node& access) {
  const Lane stored = access.place().type;
  return isFloat(kindOf(stored)) ? stored : integerLike(stored);
}

Condition asUnsigned(Condition condition) {
  constexpr int kDistance =
      static_cast<int>(Condition::kBelow) - static_cast<int>(Condition::kLess);
  const bool isSigned = condition >= Condition::kLess && condition <= Condition::kLessOrEqual;
  return isSigned ? static_cast<Condition>(static_cast<int>(condition) + kDistance) : condition;
}

// A select, or a phi after the two arms of one branch.
struct Choice {
  const Node* tester;
  Node* ifTrue;
  Node* ifFalse;
};

std::optional<Choice> asChoice(const Node& node) {
  if (node.is<op::Select>()) return Choice{&node, node.inputs[2], node.inputs[3]};
  if (!node.is<op::Phi>() || node.inputs.size() != 2 || node.block->isLoopHeader())
    return std::nullopt;
  const BasicBlock& fork = *node.block->dominator;
  if (!fork.terminator().is<op::Branch>()) return std::nullopt;
  for (const size_t side : {0, 1}) {
    if (fork.successors[0]->dominates(*node.block->predecessors[side]) &&
        fork.successors[1]->dominates(*node.block->predecessors[1 - side]))
      return Choice{&fork.terminator(), node.inputs[side], node.inputs[1 - side]};
  }
  return std::nullopt;
}

struct Combination {
  BinaryOperation operation;
  Node* left;
  Node* right;
};

// Also `a < b ? a : b` and the like, of integers.
std::optional<Combination> asCombination(const Node& node) {
  if (node.is<op::Binary>())
    return Combination{node.as<op::Binary>().operation, node.inputs[0], node.inputs[1]};
  const std::optional<Choice> choice = asChoice(node);
  if (!choice || isFloat(node.kind)) return std::nullopt;
  const auto [test, left, right] = choice->tester->predicate();
  const bool isLess =
      test.condition == Condition::kLess || test.condition == Condition::kLessOrEqual;
  const bool isGreater =
      test.condition == Condition::kGreater || test.condition == Condition::kGreaterOrEqual;
  const bool takesLeft = choice->ifTrue == left && choice->ifFalse == right;
  const bool takesRight = choice->ifTrue == right && choice->ifFalse == left;
  if ((!isLess && !isGreater) || (!takesLeft && !takesRight)) return std::nullopt;
  return Combination{isLess == takesLeft ? kMinimum : kMaximum, left, right};
}

class Translator {
 public:
  Translator(const Surroundings& surroundings, const Iterations& iterations)
      : surroundings_(surroundings),
        candidate_(surroundings.candidate),
        compose_(surroundings.compose),
        iterations_(iterations) {}

  bool run(std::span<Accumulator> accumulators) {
    if (iterations_.fewer != nullptr && candidate_.rises && candidate_.falls) return false;
    for (Node* node : candidate_.nodes) {
      if (candidate_.walks(*node) && access(*node) == nullptr) return false;
    }
    for (size_t i = 0; i < accumulators.size(); ++i) {
      Node& phi = *candidate_.accumulators[i];
      Node* before = accumulators[i].lanes;
      gathered_ = {{&phi, before}};
      Node* after = gather(*phi.inputs[1], accumulators[i].operation);
      const Lane lane = wholeLaneOf(phi);
      accumulators[i].lanes = compose_.select(shapeOf(lane), runningLanes(lane), after, before);
      if (accumulators[i].lanes == nullptr || !accumulators[i].operation) return false;
    }
    return true;
  }

 private:
  // The narrowest lanes that hold some values exactly.
  struct Fit {
    Lane lane;
    bool isUnsigned;
  };

  VectorShape shapeOf(Lane lane) const { return {lane, iterations_.lanes}; }

  template <typename Key, typename Make>
  static Node* remember(std::map<Key, Node*>& known, const Key& key, Make make) {
    const auto found = known.find(key);
    return found != known.end() ? found->second : known[key] = make();
  }

  Fit fitOf(std::initializer_list<const Node*> values, Lane narrowest) const {
    const Lane whole = wholeLaneOf(**values.begin());
    Range range{INT64_MAX, INT64_MIN};
    for (const Node* value : values) {
      const Range own =
          whole == Lane::kInt ? surroundings_.reducer.rangeOf(*value) : Range::of(whole);
      range = {std::min(range.low, own.low), std::max(range.high, own.high)};
    }
    for (uint32_t size = sizeShift(narrowest); whole == Lane::kInt && size < sizeShift(whole);
         ++size) {
      const Lane lane = VectorShape::integerOfShift(size);
      const Range held = Range::of(lane);
      if (range.isWithin(held)) return {lane, false};
      if (range.isWithin({0, held.high - held.low})) return {lane, true};
    }
    return {whole, false};
  }

  // Memory. If every access falls, so do the iterations from the first lane to the last.

  // The number of the last iteration, less `skipped`.
  Node* lastIteration() {
    if (iterations_.fewer == nullptr)
      return compose_.scalar(kAdd, iterations_.done, iterations_.lanes - 1);
    return compose_.scalar(kAdd, compose_.scalar(kAdd, iterations_.done, iterations_.fewer), -1);
  }

  Node* reversedIfNeeded(const Node& access, Node* value) {
    if (!candidate_.rises || candidate_.directionOf(access) > 0) return value;
    const VectorShape shape = shapeOf(laneOfAccess(access)).integral();
    Node* indices =
        compose_.binary(VectorOperation::kXor, shape, compose_.laneNumbers(shape), shape.lanes - 1);
    return compose_.permute(shape, value, indices);
  }

  Node* access(Node& node) {
    const Lane lane = laneOfAccess(node);
    const int direction = candidate_.directionOf(node);
    const auto [base, offset] = surroundings_.addressOf(node);
    Place place = Place::ofRawVector(shapeOf(lane));
    place.shift = static_cast<uint8_t>(sizeShift(lane));
    place.offset = offset + direction * (iterations_.skipped << place.shift);
    Node* index = direction > 0 ? iterations_.done
                                : compose_.add(op::Unary{UnaryOperation::kNegate, Kind::kLong},
                                               {lastIteration()});
    if (shapeOf(lane).bytes() > VectorAssembler::size()) return nullptr;
    if (node.has(kReads)) {
      Node* loaded = iterations_.fewer == nullptr
                         ? compose_.add(op::Load{place}, {base, index})
                         : compose_.loadMasked(place, base, index, runningLanes(lane));
      return loaded_[&node] = reversedIfNeeded(node, loaded);
    }
    Node* value = reversedIfNeeded(node, valueOf(*node.inputs.back(), lane));
    if (iterations_.fewer == nullptr && !candidate_.isConditional(*node.block))
      return compose_.add(op::Store{place}, {base, index, value});
    Node* mask = compose_.binary(VectorOperation::kAnd, shapeOf(lane).integral(),
                                 maskOfBlock(*node.block, lane), runningLanes(lane));
    return compose_.storeMasked(place, base, index, value, reversedIfNeeded(node, mask));
  }

  // Masks, for lanes of the given width.

  Node* runningLanes(Lane lane) {
    return iterations_.fewer == nullptr ? compose_.constant(shapeOf(lane), -1)
                                        : compose_.firstLanes(shapeOf(lane), iterations_.fewer);
  }

  Node* maskOfTest(const Node& tester, Lane wanted) {
    const auto [test, left, right] = tester.predicate();
    if (left->kind == Kind::kReference) return nullptr;
    const auto [lane, isUnsigned] = fitOf({left, right}, integerLike(wanted));
    const VectorShape shape = shapeOf(lane);
    Node* first = valueOf(*left, lane);
    Node* second = valueOf(*right, lane);
    Condition condition = isUnsigned ? asUnsigned(test.condition) : test.condition;
    if (testsBits(condition)) {
      first = compose_.binary(VectorOperation::kAnd, shape, first, second);
      second = compose_.constant(shape, 0);
      condition = condition == Condition::kNoBitsShared ? Condition::kEqual : Condition::kNotEqual;
    }
    Node* mask = compose_.compare(condition, test.otherwise, shape, first, second);
    return compose_.resizeMask(lane, shapeOf(wanted), mask);
  }

  Node* maskOfBlock(const BasicBlock& block, Lane lane) {
    const VectorShape shape = shapeOf(lane).integral();
    if (!candidate_.isConditional(block)) return compose_.constant(shape, -1);
    return remember(masks_, {&block, shape.lane}, [&] {
      const BasicBlock& first = *block.predecessors[0];
      Node* mask = maskOfBlock(first, lane);
      for (const BasicBlock* other : std::span(block.predecessors).subspan(1))
        mask = compose_.binary(VectorOperation::kOr, shape, mask, maskOfBlock(*other, lane));
      const Node& branch = first.terminator();
      if (!branch.is<op::Branch>() || candidate_.conditionToStay(branch)) return mask;
      Node* holds = maskOfTest(branch, lane);
      return compose_.binary(VectorOperation::kAnd, shape, mask,
                             first.successors[0] == &block ? holds : compose_.invert(shape, holds));
    });
  }

  // Of a select, or of a phi that is not the header's.
  Node* choose(const Node& node, Lane lane, FunctionRef<Node*(Node&)> lanesOf) {
    if (const std::optional<Choice> choice = asChoice(node)) {
      Node* ifTrue = lanesOf(*choice->ifTrue);
      Node* ifFalse = lanesOf(*choice->ifFalse);
      return compose_.select(shapeOf(lane), maskOfTest(*choice->tester, lane), ifTrue, ifFalse);
    }
    if (!node.is<op::Phi>() || node.block->isLoopHeader()) return nullptr;
    Node* chosen = lanesOf(*node.inputs[0]);
    for (size_t edge = 1; edge < node.inputs.size(); ++edge) {
      Node* other = lanesOf(*node.inputs[edge]);
      chosen = compose_.select(shapeOf(lane), maskOfBlock(*node.block->predecessors[edge], lane),
                               other, chosen);
    }
    return chosen;
  }

  // Values. An integer's lanes may be narrower than its kind, and then hold its low bits.

  Node* valueOf(Node& node, Lane lane) {
    return remember(values_, {&node, lane}, [&] { return compute(node, lane); });
  }

  Node* compute(Node& node, Lane lane) {
    const VectorShape shape = shapeOf(lane);
    if (node.kind == Kind::kReference) return nullptr;
    if (candidate_.isSteady(node))
      return compose_.broadcast(shape, surroundings_.firstValueOf(node));
    if (node.has(kReads)) return resize(loaded_[&node], node.place().type, lane);
    if (node.is<op::Phi>() && node.block == candidate_.loop.header) return counter(node, lane);
    if (const std::optional<Combination> combination = asCombination(node))
      return combine(*combination, lane);
    if (node.is<op::TestValue>())
      return compose_.binary(VectorOperation::kAnd, shape, maskOfTest(node, lane), 1);
    if (const auto* unary = node.tryAs<op::Unary>())
      return computeUnary(unary->operation, *node.inputs[0], lane);
    if (const auto* narrow = node.tryAs<op::Narrow>()) {
      if (narrow->type == Lane::kBoolean)
        return compose_.binary(VectorOperation::kAnd, shape, valueOf(*node.inputs[0], lane), 1);
      if (sizeShift(narrow->type) >= sizeShift(lane)) return valueOf(*node.inputs[0], lane);
      return resize(valueOf(*node.inputs[0], integerLike(narrow->type)), narrow->type, lane);
    }
    if (node.is<op::MoveBits>() || node.is<op::Convert>()) return computeCast(node, lane);
    return choose(node, lane, [&](Node& arm) { return valueOf(arm, lane); });
  }

  Node* resize(Node* value, BasicType from, Lane to) {
    if (from == Lane::kChar || from == Lane::kBoolean)
      return compose_.widenUnsigned(integerLike(from), shapeOf(to), value);
    return compose_.convert(from, shapeOf(to), value);
  }

  Node* counter(Node& phi, Lane lane) {
    const std::optional<int64_t> stride = candidate_.strideOf(phi);
    if (!stride) return nullptr;
    const VectorShape shape = shapeOf(lane);
    Node* before = candidate_.rises ? iterations_.done : lastIteration();
    before =
        compose_.scalar(kMultiply, compose_.scalar(kAdd, before, iterations_.skipped), *stride);
    Node* first = compose_.scalarAs(Kind::kLong, surroundings_.firstValueOf(phi));
    Node* steps = compose_.binary(VectorOperation::kMultiply, shape, compose_.laneNumbers(shape),
                                  candidate_.rises ? *stride : -*stride);
    Node* inFirstLane = compose_.broadcast(shape, compose_.scalar(kAdd, first, before));
    return compose_.binary(VectorOperation::kAdd, shape, inFirstLane, steps);
  }

  Node* computeCast(const Node& node, Lane lane) {
    Node& input = *node.inputs[0];
    const Lane from = wholeLaneOf(input);
    const Lane whole = wholeLaneOf(node);
    if (!isFloat(input.kind) && !isFloat(node.kind) && sizeShift(lane) <= sizeShift(from))
      return valueOf(input, lane);
    Node* value = valueOf(input, from);
    return resize(node.is<op::MoveBits>() ? value : resize(value, from, whole), whole, lane);
  }

  Node* computeUnary(UnaryOperation operation, Node& input, Lane lane) {
    Lane own = operation == UnaryOperation::kNegate ? lane : wholeLaneOf(input);
    if (operation != UnaryOperation::kAbsolute || isFloat(input.kind))
      return resize(compose_.unary(operation, shapeOf(own), valueOf(input, own)), own, lane);
    const Fit fit = fitOf({&input}, lane);
    own = fit.lane;
    Node* value = valueOf(input, own);
    return resize(fit.isUnsigned ? value : compose_.unary(operation, shapeOf(own), value), own,
                  lane);
  }

  Node* combine(const Combination& combination, Lane lane) {
    const auto [operation, left, right] = combination;
    if ((operation >= kShiftLeft && operation <= kShiftRightUnsigned) || operation == kRotateLeft ||
        operation == kRotateRight)
      return shift(combination, lane);
    std::optional<VectorOperation> each = lanewise(operation);
    if (!each) return nullptr;
    Lane own = lane;
    if (operation >= kMinimum) {
      const Fit fit = fitOf({left, right}, lane);
      own = fit.lane;
      if (fit.isUnsigned)
        each = operation == kMinimum ? VectorOperation::kMinimumUnsigned
                                     : VectorOperation::kMaximumUnsigned;
    }
    Node* first = valueOf(*left, own);
    return resize(compose_.binary(*each, shapeOf(own), first, valueOf(*right, own)), own, lane);
  }

  Node* shift(const Combination& combination, Lane lane) {
    const auto [operation, left, right] = combination;
    const Lane whole = wholeLaneOf(*left);
    const int64_t last = shapeOf(whole).laneBits() - 1;
    if (right->isConstant() && operation <= kShiftRightUnsigned) {
      const auto distance = static_cast<uint32_t>(right->bits() & last);
      const Fit fit = operation == kShiftLeft ? Fit{lane, true} : fitOf({left}, lane);
      const bool keepsSign = operation == kShiftRight && !fit.isUnsigned;
      const bool isRight = fit.isUnsigned || keepsSign || fit.lane == whole ||
                           surroundings_.reducer.rangeOf(*left).low >= 0;
      if (isRight && distance < shapeOf(fit.lane).laneBits()) {
        const VectorOperation each = operation == kShiftLeft ? VectorOperation::kShiftLeft
                                     : keepsSign             ? VectorOperation::kShiftRight
                                                             : VectorOperation::kShiftRightUnsigned;
        Node* value = valueOf(*left, fit.lane);
        return resize(compose_.shift(each, shapeOf(fit.lane), value, distance), fit.lane, lane);
      }
    }
    const VectorShape shape = shapeOf(whole);
    Node* value = valueOf(*left, whole);
    Node* distances =
        right->isConstant()
            ? compose_.constant(shape, right->bits() & last)
            : compose_.binary(VectorOperation::kAnd, shape,
                              resize(valueOf(*right, Lane::kInt), Lane::kInt, whole), last);
    if (operation == kRotateRight)
      distances = compose_.unary(UnaryOperation::kNegate, shape, distances);
    const std::optional<VectorOperation> each = lanewise(operation);
    return resize(each ? compose_.binary(*each, shape, value, distances)
                       : compose_.rotateLeft(shape, value, distances),
                  whole, lane);
  }

  // Accumulators. All that may be done to one is to combine it with terms, by one operation whose
  // order does not matter, and to choose among the results. Any other use reaches `counter`, which
  // fails.

  Node* gather(Node& node, std::optional<BinaryOperation>& common) {
    return remember<const Node*>(gathered_, &node, [&]() -> Node* {
      if (candidate_.isSteady(node)) return nullptr;
      const Lane lane = wholeLaneOf(node);
      const std::optional<Combination> combination = asCombination(node);
      if (!combination) return choose(node, lane, [&](Node& arm) { return gather(arm, common); });
      auto [operation, partial, term] = *combination;
      if (commutes(operation) && !leadsToAccumulator(*partial)) std::swap(partial, term);
      const BinaryOperation family = operation == kSubtract ? kAdd : operation;
      const std::optional<VectorOperation> each = lanewise(operation);
      const bool isAssociative = isFloat(node.kind) ? family >= kMinimum : commutes(family);
      if (!each || !isAssociative || common.value_or(family) != family) return nullptr;
      common = family;
      Node* before = gather(*partial, common);
      return compose_.binary(*each, shapeOf(lane), before, valueOf(*term, lane));
    });
  }

  bool leadsToAccumulator(const Node& node) {
    if (candidate_.isSteady(node)) return false;
    if (node.is<op::Phi>() && node.block == candidate_.loop.header)
      return !candidate_.strideOf(node);
    if (const auto known = leads_.find(&node); known != leads_.end()) return known->second;
    return leads_[&node] = std::ranges::any_of(
               node.inputs, [&](const Node* input) { return leadsToAccumulator(*input); });
  }

  const Surroundings& surroundings_;
  const VectorCandidate& candidate_;
  VectorComposer& compose_;
  const Iterations& iterations_;
  std::map<const Node*, Node*> loaded_;
  std::map<std::pair<const Node*, Lane>, Node*> values_;
  std::map<std::pair<const BasicBlock*, Lane>, Node*> masks_;
  std::map<const Node*, Node*> gathered_;  // for the accumulator at hand
  std::map<const Node*, bool> leads_;
};

}  // namespace

std::optional<VectorOperation> lanewise(BinaryOperation operation) {
  switch (operation) {
    case kAdd: return VectorOperation::kAdd;
    case kSubtract: return VectorOperation::kSubtract;
    case kMultiply: return VectorOperation::kMultiply;
    case kDivide: return VectorOperation::kDivide;
    case kShiftLeft: return VectorOperation::kShiftLeft;
    case kShiftRight: return VectorOperation::kShiftRight;
    case kShiftRightUnsigned: return VectorOperation::kShiftRightUnsigned;
    case kAnd: return VectorOperation::kAnd;
    case kOr: return VectorOperation::kOr;
    case kXor: return VectorOperation::kXor;
    case kMinimum: return VectorOperation::kMinimum;
    case kMaximum: return VectorOperation::kMaximum;
    default: return std::nullopt;
  }
}

bool translate(const Surroundings& surroundings, const Iterations& iterations,
               std::span<Accumulator> accumulators) {
  return Translator(surroundings, iterations).run(accumulators);
}

}  // namespace breve::jit
