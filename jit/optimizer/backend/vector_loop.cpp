#include "jit/optimizer/backend/vector_loop.h"

#include "jit/assembler/vector_assembler.h"
#include "jit/optimizer/ir/vector_program.h"

namespace breve::jit {
namespace {

using enum VectorStep::Action;

static_assert(Placement::kMostInputs >=
              VectorProgram::kMostGeneralInputs + VectorProgram::kMostFloatInputs);

class VectorLoopEmitter {
 public:
  VectorLoopEmitter(MacroAssembler& code, const Node& node, const Placement& placement)
      : code_(code),
        vectors_(code),
        node_(node),
        program_(*node.as<op::VectorLoop>().program),
        placement_(placement) {
    auto* next = registers_.data();
    for (const Register reg : placement.floatTemporaries) *next++ = reg;
  }

  void run() {
    const Label done = code_.newLabel();
    if (node_.kind != Kind::kVoid)
      code_.move(node_.kind, placement_.result, identityOf(program_.reduction));
    code_.branch(Condition::kEqual, Kind::kInt, count(), 0, done);
    for (size_t i = 0; i < program_.bodyStart; ++i) emit(program_.steps[i], 0);
    emitLoop();
    if (node_.kind != Kind::kVoid) reduce();
    vectors_.finish();
    code_.bind(done);
  }

 private:
  Register count() const { return placement_.inputs[0]; }
  Register index() const { return placement_.temporaries[0]; }
  Register reg(uint8_t number) const {
    return number == VectorStep::kNone ? Register::kNone : registers_[number];
  }

  // Two vectors at a time, after the odd one.
  void emitLoop() {
    const Label pairs = code_.newLabel();
    const Label end = code_.newLabel();
    code_.move(Kind::kInt, index(), 0);
    code_.branch(Condition::kNoBitsShared, Kind::kInt, count(), program_.lanes, pairs);
    emitBody(1);
    code_.branch(Condition::kEqual, Kind::kInt, index(), count(), end);
    code_.alignLoop();
    code_.bind(pairs);
    emitBody(2);
    code_.branch(Condition::kNotEqual, Kind::kInt, index(), count(), pairs);
    code_.bind(end);
  }

  void emitBody(uint32_t copies) {
    for (uint32_t copy = 0; copy < copies; ++copy) {
      for (size_t i = program_.bodyStart; i < program_.bodyEnd; ++i) emit(program_.steps[i], copy);
    }
    code_.binary(BinaryOperation::kAdd, Kind::kInt, index(), index(),
                 int64_t{copies} * program_.lanes);
  }

  // By way of a general register, as other moves on x86-64 are SSE, which does not mix with AVX.
  Register inLowestLane(Register vector, Operand value) {
    if (value.isRegister() && isFloat(value.reg())) return value.reg();
    code_.move(Kind::kLong, index(), value);
    code_.move(Kind::kLong, vector, index());
    return vector;
  }

  void emit(const VectorStep& step, uint32_t copy) {
    // Widened, the bytes of this number are the lanes' numbers.
    constexpr int64_t kCountingBytes = 0x0706'0504'0302'0100;
    constexpr std::array kIntegers = {BasicType::kByte, BasicType::kShort, BasicType::kInt,
                                      BasicType::kLong};
    const auto shift = static_cast<uint8_t>(sizeShift(step.lane));
    const uint32_t bytes = program_.lanes << shift;
    const auto input = [&] { return placement_.inputs[step.value]; };
    const auto elements = [&] {
      return Address{input(), static_cast<int32_t>(copy * bytes), index(), shift};
    };
    const Register result = reg(step.result);
    const Register first = reg(step.operands[0]);
    switch (step.action) {
      case kConstant:
        vectors_.broadcast(step.lane, result, inLowestLane(result, step.value));
        break;
      case kInput: vectors_.broadcast(step.lane, result, inLowestLane(result, input())); break;
      case kElement:
        code_.load(kIntegers[shift], index(), {input()});
        vectors_.broadcast(step.lane, result, inLowestLane(result, index()));
        break;
      case kLaneNumbers:
        inLowestLane(result, kCountingBytes);
        vectors_.convert(BasicType::kByte, BasicType::kShort, result, result);
        vectors_.convert(BasicType::kShort, BasicType::kInt, result, result);
        break;
      case kLoad: vectors_.load(result, elements(), bytes); break;
      case kStore: vectors_.store(elements(), first, bytes); break;
      case kBinary:
        vectors_.binary(step.operation, step.lane, result, first, reg(step.operands[1]));
        break;
      case kShift: vectors_.shift(step.operation, step.lane, result, first, step.value); break;
      case kSquareRoot: vectors_.squareRoot(step.lane, result, first); break;
      case kConvert:
        vectors_.convert(static_cast<BasicType>(step.value), step.lane, result, first);
        break;
    }
  }

  void reduce() {
    const BasicType lane = frameTypeOf(node_.kind);
    for (uint32_t half = program_.lanes / 2; half != 0; half /= 2) {
      vectors_.moveDown(reg(1), reg(0), half << sizeShift(lane));
      vectors_.binary(program_.reduction, lane, reg(0), reg(0), reg(1));
    }
    code_.move(node_.kind, placement_.result, reg(0));
  }

  MacroAssembler& code_;
  VectorAssembler vectors_;
  const Node& node_;
  const VectorProgram& program_;
  const Placement& placement_;
  std::array<Register, VectorProgram::kMostRegisters> registers_{};
};

}  // namespace

void emitVectorLoop(MacroAssembler& code, const Node& node, const Placement& placement) {
  VectorLoopEmitter(code, node, placement).run();
}

}  // namespace breve::jit
