// Arithmetic and conversions.
#include "jit/code/routine_tracing.h"
#include "jit/lowering/arithmetic_opcodes.h"
#include "jit/lowering/division.h"
#include "jit/template/templates.h"
#include "vm/execution/instructions.h"

namespace breve::jit {

void Templates::arithmetic(Opcode opcode) {
  using enum Arithmetic::Family;
  const Arithmetic meaning = arithmeticOf(opcode);
  switch (meaning.family) {
    case kBinary:
      if (divides(meaning.operation)) {
        divide(meaning.operation == BinaryOperation::kRemainder, meaning.kind);
      } else {
        binary(meaning.operation, meaning.kind);
      }
      break;
    case kNegate: unary(UnaryOperation::kNegate, meaning.kind, meaning.kind); break;
    case kConvert: convert(meaning.kind, meaning.result); break;
    case kNarrow: narrow(meaning.narrowed); break;
    case kCompare: compare(meaning.kind, meaning.ifUnordered); break;
  }
}

void Templates::binary(BinaryOperation operation, Kind kind) {
  Operand right = isFloat(kind) ? frame_.popRegister() : frame_.popOperand();
  Register left = right.reg();
  if (commutes(operation) && !isFloat(kind) && right.isRegister() && frame_.top().isConstant()) {
    right = frame_.popOperand();
  } else {
    left = frame_.popRegister();
  }
  const Register destination = result(kind, left);
  code_.binary(operation, kind, destination, left, right);
  frame_.push(kind, destination);
}

void Templates::divide(bool wantsRemainder, Kind kind) {
  if (isFloat(kind) && wantsRemainder) {
    frame_.passArguments(2 * slotCount(kind), false);
    code_.callLeaf(entryOf(remainderRoutine(kind)),
                   {Register{kFirstFloatRegister}, Register{kFirstFloatRegister + 1}},
                   kFloatResult);
    frame_.push(kind, kFloatResult);
    return;
  }
  if (!isFloat(kind) && frame_.top().isConstant() && frame_.top().constant != 0) {
    const int64_t divisor = frame_.popOperand().value();
    const Division division{kind, wantsRemainder, frame_.popRegister(), divisor};
    const Register destination = frame_.temporary();
    emitDivisionByConstant(code_, division, destination, frame_.temporary());
    frame_.push(kind, destination);
    return;
  }
  if (!isFloat(kind)) {
    const Register divisor = frame_.peekRegister();
    code_.branch(Condition::kEqual, kind, divisor, 0,
                 throwingPath("division by zero", {runtimeCalls().divisionByZero.raise}));
  }
  binary(wantsRemainder ? BinaryOperation::kRemainder : BinaryOperation::kDivide, kind);
}

void Templates::unary(UnaryOperation operation, Kind kind, Kind resultKind) {
  const Register source = frame_.popRegister();
  const Register destination = result(resultKind, source);
  code_.unary(operation, kind, destination, source);
  frame_.push(resultKind, destination);
}

void Templates::convert(Kind from, Kind to) {
  if (from == Kind::kInt && to == Kind::kLong && frame_.top().isConstant()) {
    frame_.pushConstant(to, frame_.popOperand().value());
    return;
  }
  const Register source = frame_.popRegister();
  const Register destination = result(to, source);
  code_.convert(from, to, destination, source);
  frame_.push(to, destination);
}

void Templates::narrow(BasicType type) {
  if (frame_.top().isConstant()) {
    frame_.pushConstant(Kind::kInt,
                        narrowResult(type, static_cast<int32_t>(frame_.popOperand().value())));
    return;
  }
  const Register source = frame_.popRegister();
  const Register destination = frame_.result(Kind::kInt, std::nullopt, source);
  code_.narrow(type, destination, source);
  frame_.push(Kind::kInt, destination);
}

}  // namespace breve::jit
