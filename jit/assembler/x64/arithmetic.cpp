// Integer arithmetic on x86-64.
#include <array>
#include <bit>
#include <utility>

#include "jit/assembler/floating_point.h"
#include "jit/assembler/x64/emitter.h"

namespace breve::jit {
namespace {

using x86::CondCode;
using enum BinaryOperation;

constexpr Register kRcx{1};
constexpr Register kRdx{2};

// destination = left OPERATION right
class IntegerOperation {
 public:
  IntegerOperation(MacroAssembler::Emitter& emitter, Kind kind, Register destination, Register left)
      : emitter_(emitter), kind_(kind), destination_(destination), left_(left) {}

  void withRegister(BinaryOperation operation, Register right) {
    switch (operation) {
      case kAdd: return add(right);
      case kSubtract: return subtract(right);
      case kMultiply: return commutative(Inst::kIdImul, right);
      case kDivide:
      case kRemainder: return divide(operation, right);
      case kShiftLeft: return shift(Inst::kIdShl, Inst::kIdShlx, right);
      case kShiftRight: return shift(Inst::kIdSar, Inst::kIdSarx, right);
      case kShiftRightUnsigned: return shift(Inst::kIdShr, Inst::kIdShrx, right);
      case kAnd: return commutative(Inst::kIdAnd, right);
      case kOr: return commutative(Inst::kIdOr, right);
      case kXor: return commutative(Inst::kIdXor, right);
      case kRotateLeft: return shiftByRcx(Inst::kIdRol, right);
      case kRotateRight: return shiftByRcx(Inst::kIdRor, right);
      case kMultiplyHigh: return multiplyHigh(right);
      case kMinimum: return replaceIf(CondCode::kG, right);
      case kMaximum: return replaceIf(CondCode::kL, right);
    }
  }

  void withConstant(BinaryOperation operation, int64_t value) {
    const uint32_t mask = bitsIn(kind_) - 1;
    const uint32_t count = static_cast<uint32_t>(value) & mask;
    switch (operation) {
      case kAdd: return addConstant(value);
      case kSubtract: return addConstant(signedValue(kind_, wrappingNegation(value)));
      case kMultiply: return multiplyByConstant(value);
      case kDivide:
      case kRemainder: return divideByConstant(operation, value);
      case kShiftLeft: return shiftByConstant(Inst::kIdShl, count);
      case kShiftRight: return shiftByConstant(Inst::kIdSar, count);
      case kShiftRightUnsigned: return shiftByConstant(Inst::kIdShr, count);
      case kAnd: return maskByConstant(value);
      case kOr: return immediate(Inst::kIdOr, value);
      case kXor: return value == -1 ? inPlace(Inst::kIdNot) : immediate(Inst::kIdXor, value);
      case kRotateLeft: return rotateRight(-count & mask);
      case kRotateRight: return rotateRight(count);
      case kMultiplyHigh: return multiplyHigh(value);
      case kMinimum:
      case kMaximum: return withRegister(operation, emitter_.inRegister(kind_, value));
    }
  }

  void withMemory(BinaryOperation operation, Address right) {
    if (destination_ != left_) {
      emitter_.mov(sized(destination_), memory(right, kind_));
      return withRegister(operation, destination_);
    }
    static constexpr std::array kFirst = {Inst::kIdAdd, Inst::kIdSub, Inst::kIdImul};
    static constexpr std::array kBitwise = {Inst::kIdAnd, Inst::kIdOr, Inst::kIdXor};
    const auto number = static_cast<size_t>(operation);
    inPlace(operation < kAnd ? kFirst.at(number) : kBitwise.at(number - static_cast<size_t>(kAnd)),
            memory(right, kind_));
  }

  void unary(UnaryOperation operation) {
    switch (operation) {
      case UnaryOperation::kNegate: return inPlace(Inst::kIdNeg);
      case UnaryOperation::kAbsolute: return absolute();
      case UnaryOperation::kBitCount: return bitCount();
      case UnaryOperation::kLeadingZeros: return leadingZeros();
      case UnaryOperation::kTrailingZeros: return trailingZeros();
      case UnaryOperation::kReverseBytes: return inPlace(Inst::kIdBswap);
      default: assert(!"not an operation on integers");
    }
  }

 private:
  x86::Gp sized(Register reg) const { return gp(reg, kind_); }
  void copy(Register to, Register from) { emitter_.moveRegister(kind_, to, from); }
  void lea(Address sum) { emitter_.lea(sized(destination_), memory(sum, 0)); }

  template <typename... Operands>
  void inPlace(Inst instruction, Operands... operands) {
    copy(destination_, left_);
    emitter_.emit(instruction, sized(destination_), operands...);
  }

  void commutative(Inst instruction, Register right) {
    if (destination_ == right) std::swap(left_, right);
    inPlace(instruction, sized(right));
  }

  void immediate(Inst instruction, int64_t value) {
    if (!fitsSigned(value, 32)) return commutative(instruction, emitter_.inRegister(kind_, value));
    inPlace(instruction, value);
  }

  void add(Register right) {
    if (destination_ == left_ || destination_ == right) return commutative(Inst::kIdAdd, right);
    lea({.base = left_, .index = right});
  }

  void addConstant(int64_t value) {
    if (value == 0) return copy(destination_, left_);
    if (!fitsSigned(value, 32)) return add(emitter_.inRegister(kind_, value));
    if (destination_ != left_) return lea({left_, static_cast<int32_t>(value)});
    if (value == 1 || value == -1) return inPlace(value == 1 ? Inst::kIdInc : Inst::kIdDec);
    inPlace(Inst::kIdAdd, value);
  }

  void subtract(Register right) {
    if (destination_ != right || left_ == right) return inPlace(Inst::kIdSub, sized(right));
    emitter_.neg(sized(destination_));
    emitter_.add(sized(destination_), sized(left_));
  }

  void multiplyByConstant(int64_t value) {
    const auto bits = static_cast<uint64_t>(value);
    if (std::has_single_bit(bits)) return shiftByConstant(Inst::kIdShl, std::countr_zero(bits));
    if (value == 3 || value == 5 || value == 9) {
      return lea({left_, 0, left_, static_cast<uint8_t>(std::countr_zero(bits - 1))});
    }
    if (!fitsSigned(value, 32)) return immediate(Inst::kIdImul, value);
    emitter_.imul(sized(destination_), sized(left_), value);
  }

  void maskByConstant(int64_t value) {
    const x86::Gp result = gp(destination_, Kind::kInt);
    if (value == UINT8_MAX) {
      emitter_.movzx(result, gp(left_).r8());
    } else if (value == UINT16_MAX) {
      emitter_.movzx(result, gp(left_).r16());
    } else if (value == UINT32_MAX) {
      emitter_.mov(result, gp(left_).r32());
    } else {
      // A 32-bit operation is shorter, and clears the upper half as such a mask does.
      if (fitsUnsigned(value, 32)) kind_ = Kind::kInt;
      immediate(Inst::kIdAnd, signedValue(kind_, value));
    }
  }

  void shiftByConstant(Inst instruction, uint32_t count) {
    if (count == 0) return copy(destination_, left_);
    if (count == 1 && instruction == Inst::kIdShl) return add(left_);
    inPlace(instruction, count);
  }

  void rotateRight(uint32_t count) {
    if (!emitter_.hasLevel3) return shiftByConstant(Inst::kIdRor, count);
    emitter_.rorx(sized(destination_), sized(left_), count);
  }

  void shift(Inst classic, Inst threeOperand, Register count) {
    if (!emitter_.hasLevel3) return shiftByRcx(classic, count);
    emitter_.emit(threeOperand, sized(destination_), sized(left_), sized(count));
  }

  void shiftByRcx(Inst instruction, Register count) {
    if (count == kRcx && destination_ != kRcx) return inPlace(instruction, x86::cl);
    copy(kScratch, left_);
    borrow(kRcx);
    emitter_.moveRegister(Kind::kInt, kRcx, count);
    emitter_.emit(instruction, sized(kScratch), x86::cl);
    giveBack(kRcx, kScratch);
  }

  // For instructions with a fixed register, whose value waits in kSecondScratch.
  void borrow(Register fixed) {
    if (destination_ != fixed) emitter_.mov(gp(kSecondScratch), gp(fixed));
  }
  void giveBack(Register fixed, Register result) {
    copy(destination_, result);
    if (destination_ != fixed) emitter_.mov(gp(fixed), gp(kSecondScratch));
  }

  void multiplyHigh(Operand right) {
    if (right.isRegister()) {
      copy(kScratch, right.reg());
    } else {
      emitter_.moveConstant(kind_, kScratch, right.value());
    }
    borrow(kRdx);
    emitter_.imul(sized(left_));
    giveBack(kRdx, kRdx);
  }

  void divideRax(const asmjit::Operand& divisor) {
    emitter_.emit(isWide(kind_) ? Inst::kIdCqo : Inst::kIdCdq);
    emitter_.emit(Inst::kIdIdiv, divisor);
  }

  // idiv traps on MIN / -1. The result for a divisor of -1 is made first, so that the usual path
  // takes no branch.
  void divide(BinaryOperation operation, Register divisor) {
    const Label done = emitter_.buffer.newLabel();
    borrow(kRdx);
    if (divisor == kRdx) {
      if (destination_ == kRdx) copy(kSecondScratch, kRdx);
      divisor = kSecondScratch;
    }
    copy(kScratch, left_);
    if (operation == kDivide) {
      emitter_.neg(sized(kScratch));
    } else {
      emitter_.moveConstant(kind_, kRdx, 0);
    }
    emitter_.jumpIf(emitter_.compare(Condition::kEqual, kind_, divisor, -1), done);
    if (operation == kDivide) copy(kScratch, left_);
    divideRax(sized(divisor));
    emitter_.buffer.bind(done, emitter_.buffer.offset());
    giveBack(kRdx, operation == kDivide ? kScratch : kRdx);
  }

  void divideByConstant(BinaryOperation operation, int64_t divisor) {
    if (divisor == -1 && operation == kDivide) return inPlace(Inst::kIdNeg);
    if (divisor == -1) return emitter_.moveConstant(kind_, destination_, 0);
    copy(kScratch, left_);
    borrow(kRdx);
    divideRax(MacroAssembler::Emitter::pooled(bitsIn(kind_) / 8));
    emitter_.referToConstant(unsignedValue(kind_, divisor));
    giveBack(kRdx, operation == kDivide ? kScratch : kRdx);
  }

  void replaceIf(CondCode condition, Register right) {
    if (destination_ == right) std::swap(left_, right);
    inPlace(Inst::kIdCmp, sized(right));
    emitter_.cmov(condition, sized(destination_), sized(right));
  }

  void absolute() {
    Register original = left_;
    if (destination_ == left_) {
      original = kScratch;
      copy(original, left_);
    }
    inPlace(Inst::kIdNeg);
    emitter_.cmovs(sized(destination_), sized(original));
  }

  void count(Inst instruction) { emitter_.emit(instruction, sized(destination_), sized(left_)); }

  // Without the instruction: sums of pairs of bits, then of nibbles, then of bytes.
  void bitCount() {
    if (emitter_.hasLevel2) return count(Inst::kIdPopcnt);
    const x86::Gp sums = sized(destination_);
    const x86::Gp upper = sized(kScratch);
    const x86::Gp mask = sized(kSecondScratch);
    const auto fillMask = [&](uint64_t byte) {
      emitter_.moveConstant(kind_, kSecondScratch, static_cast<int64_t>(UINT64_MAX / 0xff * byte));
    };
    copy(destination_, left_);
    for (const auto& [width, lowerHalves] : {std::pair(1, 0x55), {2, 0x33}, {4, 0x0f}}) {
      fillMask(lowerHalves);
      emitter_.mov(upper, sums);
      emitter_.shr(upper, width);
      emitter_.and_(upper, mask);
      emitter_.and_(sums, mask);
      emitter_.add(sums, upper);
    }
    fillMask(1);
    emitter_.imul(sums, mask);  // the top byte gets the sum of all
    emitter_.shr(sums, bitsIn(kind_) - 8);
  }

  void scanBits(Inst instruction, uint32_t ifZero) {
    emitter_.mov(x86::eax, ifZero);
    count(instruction);
    emitter_.cmovz(gp(destination_, Kind::kInt), x86::eax);
  }

  void leadingZeros() {
    if (emitter_.hasLevel3) return count(Inst::kIdLzcnt);
    const uint32_t topBit = bitsIn(kind_) - 1;
    scanBits(Inst::kIdBsr, bitsIn(kind_) ^ topBit);
    emitter_.xor_(gp(destination_, Kind::kInt), topBit);
  }

  void trailingZeros() {
    if (emitter_.hasLevel3) return count(Inst::kIdTzcnt);
    scanBits(Inst::kIdBsf, bitsIn(kind_));
  }

  MacroAssembler::Emitter& emitter_;
  Kind kind_;
  Register destination_;
  Register left_;
};

}  // namespace

void MacroAssembler::binary(BinaryOperation operation, Kind kind, Register destination,
                            Register left, Operand right) {
  if (isFloat(kind)) return floatBinary(emitter_, operation, kind, destination, left, right.reg());
  IntegerOperation integer(emitter_, kind, destination, left);
  if (right.isRegister()) return integer.withRegister(operation, right.reg());
  integer.withConstant(operation, signedValue(kind, right.value()));
}

void MacroAssembler::binary(BinaryOperation operation, Kind kind, Register destination,
                            Register left, Address right) {
  if (!isFloat(kind))
    return IntegerOperation(emitter_, kind, destination, left).withMemory(operation, right);
  if (emitter_.hasLevel3 || destination == left)
    return floatBinary(emitter_, operation, kind, destination, left, right);
  load(isWide(kind) ? BasicType::kDouble : BasicType::kFloat, kFloatScratch, right);
  floatBinary(emitter_, operation, kind, destination, left, kFloatScratch);
}

void MacroAssembler::unary(UnaryOperation operation, Kind kind, Register destination,
                           Register source) {
  if (isFloat(kind)) return floatUnary(emitter_, operation, kind, destination, source);
  IntegerOperation(emitter_, kind, destination, source).unary(operation);
}

void MacroAssembler::convert(Kind from, Kind to, Register destination, Register source) {
  assert(from != to);
  if (isFloat(from) || isFloat(to)) return floatConvert(emitter_, from, to, destination, source);
  emitter_.emit(isWide(to) ? Inst::kIdMovsxd : Inst::kIdMov, gp(destination, to),
                gp(source, Kind::kInt));
}

void MacroAssembler::narrow(BasicType type, Register destination, Register source) {
  const x86::Gp result = gp(destination, Kind::kInt);
  switch (type) {
    case BasicType::kBoolean: binary(kAnd, Kind::kInt, destination, source, 1); break;
    case BasicType::kByte: emitter_.movsx(result, gp(source).r8()); break;
    case BasicType::kChar: emitter_.movzx(result, gp(source).r16()); break;
    case BasicType::kShort: emitter_.movsx(result, gp(source).r16()); break;
    default: move(kindOf(type), destination, source);
  }
}

}  // namespace breve::jit
