// Each value has lanes of its own type, and the widest decides how many there are. But where all
// the elements are bytes, or all are shorts or chars, and no result depends on the bits above
// them, ints are computed in lanes as narrow as the elements.
#include "jit/optimizer/passes/vector_translation.h"

#include <unordered_map>
#include <unordered_set>

#include "jit/assembler/vector_assembler.h"
#include "jit/code/calling_convention.h"
#include "jit/optimizer/passes/loops.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;
using Action = VectorStep::Action;
using Lane = BasicType;

// Of additions to a counter.
constexpr int kDeepestIndex = 4;

// Less a narrowing that drops only bits which the store drops too.
Node& storedBy(const Node& store) {
  Node& value = *store.inputs.back();
  const auto* narrow = value.tryAs<op::Narrow>();
  const bool isNeedless = narrow != nullptr && narrow->type != BasicType::kBoolean &&
                          sizeShift(narrow->type) >= sizeShift(store.place().type);
  return isNeedless ? *value.inputs[0] : value;
}

class Translator {
 public:
  Translator(const SimpleLoop& simple, Lane intLane)
      : simple_(simple), loop_(simple.loop), intLane_(intLane) {}

  std::optional<VectorTranslation> run() {
    const Node* accumulator = simple_.accumulator;
    const Value total = accumulator == nullptr
                            ? kNothing
                            : constant(laneOf(*accumulator), identityOf(simple_.reduction));
    findNeeded();
    for (Node* node : simple_.nodes) {
      if (needed_.contains(node)) values_[node] = translate(*node);
    }
    for (Node* term : simple_.terms)
      update(total, simple_.reduction, laneOf(*term), valueOf(*term), body_);
    VectorProgram& program = result_.program;
    program.lanes = static_cast<uint8_t>(VectorAssembler::size() >> widest_);
    program.reduction = simple_.reduction;
    for (const Value counter : counters_)
      update(counter, kAdd, Lane::kInt, constant(Lane::kInt, program.lanes), body_);
    const auto floats = std::ranges::count_if(result_.inputs, [&](const Node* input) {
      return isFloat(input->kind) && loop_.isInvariant(*input);
    });
    const bool fits = std::cmp_less_equal(floats, VectorProgram::kMostFloatInputs) &&
                      result_.inputs.size() - floats < VectorProgram::kMostGeneralInputs;
    return hasFailed_ || !fits || !assignRegisters() ? std::nullopt
                                                     : std::optional(std::move(result_));
  }

 private:
  using Value = uint8_t;
  using Steps = std::vector<VectorStep>;
  static constexpr Value kNothing = VectorStep::kNone;

  Value fail() {
    hasFailed_ = true;
    return kNothing;
  }
  bool isNarrow() const { return intLane_ != Lane::kInt; }
  Lane laneOf(const Node& node) const {
    return node.kind == Kind::kInt ? intLane_ : frameTypeOf(node.kind);
  }

  void findNeeded() {
    needed_.insert(simple_.terms.begin(), simple_.terms.end());
    for (size_t i = simple_.nodes.size(); i-- > 0;) {
      Node* node = simple_.nodes[i];
      if (node->has(kWrites)) {
        needed_.insert({node, &storedBy(*node)});
      } else if (!node->has(kReads) && needed_.contains(node)) {
        needed_.insert(node->inputs.begin(), node->inputs.end());
      }
    }
  }

  // Steps.

  Value fresh(VectorStep step, Steps& steps) {
    if (valueCount_ == VectorProgram::kMostSteps) return fail();
    widest_ = std::max(widest_, sizeShift(step.lane));
    step.result = valueCount_++;
    steps.push_back(step);
    return step.result;
  }

  Value compute(Action action, Lane lane, Value operand, int64_t value = 0,
                BinaryOperation operation = {}) {
    return fresh({action, lane, operation, kNothing, {operand, kNothing}, value}, body_);
  }

  Value binary(BinaryOperation operation, Lane lane, Value left, Value right) {
    return VectorAssembler::has(operation, lane)
               ? fresh({Action::kBinary, lane, operation, kNothing, {left, right}}, body_)
               : fail();
  }

  void update(Value value, BinaryOperation operation, Lane lane, Value operand, Steps& steps) {
    if (!VectorAssembler::has(operation, lane)) fail();
    steps.push_back({Action::kBinary, lane, operation, value, {value, operand}});
  }

  Value shift(BinaryOperation operation, Lane lane, Value operand, int64_t distance) {
    if (distance == 0) return operand;
    const bool isRight = VectorAssembler::has(operation, lane) && distance < 8 << sizeShift(lane) &&
                         (!isNarrow() || operation == kShiftLeft);
    return isRight ? compute(Action::kShift, lane, operand, distance, operation) : fail();
  }

  Value convert(Lane from, Lane to, Value operand) {
    return compute(Action::kConvert, to, operand, static_cast<int64_t>(from));
  }

  Value constant(Lane lane, int64_t bits) {
    return fresh({.action = Action::kConstant, .lane = lane, .value = bits}, prelude_);
  }

  int64_t inputFor(Node& node) {
    const auto isSame = [&](const Node* other) {
      const bool areAccesses = !loop_.isInvariant(node) && !loop_.isInvariant(*other) &&
                               node.has(kReads | kWrites) && other->has(kReads | kWrites);
      return areAccesses && reachSamePlace(*other, node);
    };
    std::vector<Node*>& inputs = result_.inputs;
    const int64_t position = std::ranges::find_if(inputs, isSame) - inputs.begin();
    if (position == std::ssize(inputs)) inputs.push_back(&node);
    return position + 1;
  }

  // Nodes.

  // One that is not computed in the loop gets its lanes at its first use.
  Value valueOf(Node& node) {
    if (const auto known = values_.find(&node); known != values_.end()) return known->second;
    if (node.isConstant()) return values_[&node] = constant(laneOf(node), node.bits());
    const bool isCounter = !loop_.isInvariant(node);
    if (isCounter && (isNarrow() || !simple_.counts(node))) return fail();
    const Value value =
        fresh({.action = Action::kInput, .lane = laneOf(node), .value = inputFor(node)}, prelude_);
    if (isCounter) {
      update(value, kAdd, Lane::kInt, fresh({Action::kLaneNumbers, Lane::kInt}, prelude_),
             prelude_);
      counters_.push_back(value);
    }
    return values_[&node] = value;
  }

  Value translate(Node& node) {
    const Lane lane = laneOf(node);
    if (node.has(kReads | kWrites)) return access(node);
    if (node.is<op::Binary>()) return translateBinary(node, lane);
    if (node.inputs.size() != 1) return fail();
    const Node& input = *node.inputs[0];
    const Value operand = valueOf(*node.inputs[0]);
    if (node.is<op::MoveBits>()) return isNarrow() ? fail() : operand;
    if (const auto* unary = node.tryAs<op::Unary>())
      return translateUnary(unary->operation, lane, operand);
    if (const auto* narrow = node.tryAs<op::Narrow>())
      return translateNarrow(narrow->type, operand);
    if (!node.is<op::Convert>() || isNarrow()) return fail();
    const bool isPossible =
        laneOf(input) == Lane::kInt || isFloat(node.kind) == isFloat(input.kind);
    return isPossible ? convert(laneOf(input), lane, operand) : fail();
  }

  Value translateBinary(const Node& node, Lane lane) {
    const BinaryOperation operation = node.as<op::Binary>().operation;
    const Value left = valueOf(*node.inputs[0]);
    const bool rotates = operation == kRotateLeft || operation == kRotateRight;
    if (!rotates && (operation < kShiftLeft || operation > kShiftRightUnsigned))
      return binary(operation, lane, left, valueOf(*node.inputs[1]));
    if (!node.inputs[1]->isConstant()) return fail();
    const int64_t mask = 32 * slotCount(node.kind) - 1;
    const int64_t distance =
        operation == kRotateRight ? -node.inputs[1]->bits() : node.inputs[1]->bits();
    if (!rotates) return shift(operation, lane, left, distance & mask);
    const Value upper = shift(kShiftLeft, lane, left, distance & mask);
    return binary(kOr, lane, upper, shift(kShiftRightUnsigned, lane, left, -distance & mask));
  }

  Value translateUnary(UnaryOperation operation, Lane lane, Value operand) {
    const bool negates = operation == UnaryOperation::kNegate;
    if (operation == UnaryOperation::kSquareRoot)
      return compute(Action::kSquareRoot, lane, operand);
    if (!negates && operation != UnaryOperation::kAbsolute) return fail();
    if (lane == Lane::kFloat || lane == Lane::kDouble) {
      const Lane bits = lane == Lane::kFloat ? Lane::kInt : Lane::kLong;
      const int64_t sign = lane == Lane::kFloat ? INT32_MIN : INT64_MIN;
      return binary(negates ? kXor : kAnd, bits, operand, constant(bits, negates ? sign : ~sign));
    }
    const Value negated = binary(kSubtract, lane, constant(lane, 0), operand);
    return negates ? negated : binary(kMaximum, lane, operand, negated);
  }

  Value translateNarrow(BasicType type, Value operand) {
    if (type == BasicType::kBoolean) return binary(kAnd, intLane_, operand, constant(intLane_, 1));
    if (sizeShift(type) >= sizeShift(intLane_)) return operand;
    const int64_t distance = 32 - (8 << sizeShift(type));
    return shift(type == BasicType::kChar ? kShiftRightUnsigned : kShiftRight, intLane_,
                 shift(kShiftLeft, intLane_, operand, distance), distance);
  }

  Value access(Node& node) {
    Lane stored = node.place().type;
    const bool isFixed =
        node.has(kReads) && std::ranges::all_of(node.inputs, [&](const Node* input) {
          return loop_.isInvariant(*input);
        });
    if (node.place().aliasing != Aliasing::kElement || stored == Lane::kReference ||
        (!isFixed && !simple_.walks(node)) ||
        (isNarrow() && sizeShift(stored) != sizeShift(intLane_)))
      return fail();
    result_.accesses.push_back(&node);
    const int64_t address = inputFor(node);
    const bool isWidened = kindOf(stored) == Kind::kInt && sizeShift(stored) < sizeShift(intLane_);
    if (node.has(kReads)) {
      Value value = fresh(
          {.action = isFixed ? Action::kElement : Action::kLoad, .lane = stored, .value = address},
          isFixed ? prelude_ : body_);
      if (isWidened && stored == Lane::kByte)
        value = convert(std::exchange(stored, Lane::kShort), Lane::kShort, value);
      return isWidened ? convert(stored, Lane::kInt, value) : value;
    }
    Value value = valueOf(storedBy(node));
    if (isWidened) value = convert(Lane::kInt, Lane::kShort, value);
    if (isWidened && stored == Lane::kByte) value = convert(Lane::kShort, Lane::kByte, value);
    body_.push_back({.action = Action::kStore,
                     .lane = stored,
                     .operands = {value, kNothing},
                     .value = address});
    return kNothing;
  }

  // What is made before the loop keeps its register, so an accumulator has the first.
  bool assignRegisters() {
    VectorProgram& program = result_.program;
    if (prelude_.size() + body_.size() > program.steps.size()) return false;
    std::ranges::copy(body_, std::ranges::copy(prelude_, program.steps.begin()).out);
    program.bodyStart = static_cast<uint8_t>(prelude_.size());
    program.bodyEnd = static_cast<uint8_t>(prelude_.size() + body_.size());
    std::vector<size_t> lastUse(valueCount_);
    for (size_t i = 0; i < program.bodyEnd; ++i) {
      for (const Value operand : program.steps[i].operands) {
        if (operand != kNothing) lastUse[operand] = i;
      }
    }
    for (const VectorStep& step : prelude_) lastUse[step.result] = SIZE_MAX;

    std::vector<uint8_t> registerOf(valueCount_, kNothing);
    std::vector<size_t> freeFrom(2);  // a reduction ends in two
    for (size_t i = 0; i < program.bodyEnd; ++i) {
      VectorStep& step = program.steps[i];
      if (step.result != kNothing && registerOf[step.result] == kNothing) {
        const size_t free =
            std::ranges::find_if(freeFrom, [&](size_t end) { return end <= i; }) - freeFrom.begin();
        freeFrom.resize(std::max(freeFrom.size(), free + 1));
        freeFrom[free] = lastUse[step.result];
        registerOf[step.result] = static_cast<uint8_t>(free);
      }
      for (uint8_t* value : {&step.result, step.operands.data(), &step.operands[1]}) {
        if (*value != kNothing) *value = registerOf[*value];
      }
    }
    program.registers = static_cast<uint8_t>(freeFrom.size());
    return freeFrom.size() <= VectorProgram::kMostRegisters;
  }

  const SimpleLoop& simple_;
  const Loop& loop_;
  const Lane intLane_;
  VectorTranslation result_{};
  Steps prelude_;
  Steps body_;
  std::unordered_set<const Node*> needed_;
  std::unordered_map<const Node*, Value> values_;
  std::vector<Value> counters_;
  Value valueCount_ = 0;
  uint32_t widest_ = 0;
  bool hasFailed_ = false;
};

}  // namespace

bool SimpleLoop::counts(const Node& node, int depth) const {
  if (loop.isInvariant(node) || node.kind != Kind::kInt || depth == kDeepestIndex) return false;
  if (node.is<op::Phi>()) return stepOf(node, loop) == 1;
  if (!node.isBinary(kAdd) && !node.isBinary(kSubtract)) return false;
  if (loop.isInvariant(*node.inputs[1])) return counts(*node.inputs[0], depth + 1);
  return node.isBinary(kAdd) && loop.isInvariant(*node.inputs[0]) &&
         counts(*node.inputs[1], depth + 1);
}

bool SimpleLoop::walks(const Node& access) const {
  return loop.isInvariant(*access.inputs[0]) && access.index() != nullptr &&
         counts(*access.index());
}

std::optional<VectorTranslation> translate(const SimpleLoop& simple) {
  for (const Lane intLane : {Lane::kByte, Lane::kShort, Lane::kInt}) {
    if (simple.accumulator != nullptr && intLane != Lane::kInt) continue;
    if (auto translation = Translator(simple, intLane).run()) return translation;
  }
  return std::nullopt;
}

}  // namespace breve::jit
