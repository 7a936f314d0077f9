// Integer arithmetic on AArch64, whose division and shifts already have Java's meaning.
#include <bit>

#include "jit/assembler/a64/emitter.h"
#include "jit/assembler/floating_point.h"

namespace breve::jit {
namespace {

using Emitter = MacroAssembler::Emitter;
using enum BinaryOperation;

// For the operations that are one instruction, on registers and on constants alike.
Inst instructionFor(BinaryOperation operation) {
  switch (operation) {
    case kAdd: return Inst::kIdAdd;
    case kSubtract: return Inst::kIdSub;
    case kMultiply: return Inst::kIdMul;
    case kDivide: return Inst::kIdSdiv;
    case kShiftLeft: return Inst::kIdLsl;
    case kShiftRight: return Inst::kIdAsr;
    case kShiftRightUnsigned: return Inst::kIdLsr;
    case kAnd: return Inst::kIdAnd;
    case kOr: return Inst::kIdOrr;
    case kXor: return Inst::kIdEor;
    case kRotateRight: return Inst::kIdRor;
    case kMultiplyHigh: return Inst::kIdSmulh;
    default: return Inst::kIdNone;
  }
}

void withRegister(Emitter& emitter, BinaryOperation operation, Kind kind, Register destination,
                  Register leftRegister, Register rightRegister) {
  const a64::Gp result = gp(destination, kind);
  const a64::Gp left = gp(leftRegister, kind);
  const a64::Gp right = gp(rightRegister, kind);
  const a64::Gp scratch = gp(kScratch, kind);
  switch (operation) {
    case kRemainder:
      emitter.sdiv(scratch, left, right);
      emitter.msub(result, scratch, right, left);
      break;
    case kRotateLeft:
      emitter.neg(scratch, right);
      emitter.ror(result, left, scratch);
      break;
    case kMinimum:
    case kMaximum:
      emitter.cmp(left, right);
      emitter.emit(Inst::kIdCsel, result, left, right,
                   operation == kMinimum ? CondCode::kLT : CondCode::kGT);
      break;
    default: emitter.emit(instructionFor(operation), result, left, right);
  }
}

void withConstant(Emitter& emitter, BinaryOperation operation, Kind kind, Register destination,
                  Register left, int64_t value) {
  const uint64_t bits = unsignedValue(kind, value);
  const auto shift = [&](Inst instruction, uint64_t count) {
    count %= bitsIn(kind);
    if (count == 0) return emitter.moveRegister(kind, destination, left);
    emitter.emit(instruction, gp(destination, kind), gp(left, kind), count);
  };
  switch (operation) {
    case kSubtract: value = signedValue(kind, wrappingNegation(value)); [[fallthrough]];
    case kAdd: return emitter.addConstant(kind, destination, left, value, kSecondScratch);
    case kShiftLeft:
    case kShiftRight:
    case kShiftRightUnsigned:
    case kRotateRight: return shift(instructionFor(operation), bits);
    case kRotateLeft: return shift(Inst::kIdRor, -bits);
    case kMultiply:
      if (std::has_single_bit(bits)) return shift(Inst::kIdLsl, std::countr_zero(bits));
      if (!std::has_single_bit(bits - 1)) break;
      emitter.add(gp(destination, kind), gp(left, kind), gp(left, kind),
                  a64::lsl(std::countr_zero(bits - 1)));
      return;
    case kAnd:
    case kOr:
    case kXor:
      if (!emitter.fitsBitwise(kind, value)) break;
      emitter.emit(instructionFor(operation), gp(destination, kind), gp(left, kind), bits);
      return;
    default: break;
  }
  withRegister(emitter, operation, kind, destination, left, emitter.inRegister(kind, value));
}

void countBits(Emitter& emitter, Kind kind, Register destination, Register source) {
  const a64::Vec bytes = scalar(kFloatScratch, kind);
  emitter.moveRegister(kind, kFloatScratch, source);
  emitter.cnt(bytes.b8(), bytes.b8());
  emitter.addv(bytes.b(), bytes.b8());
  emitter.moveRegister(Kind::kInt, destination, kFloatScratch);
}

}  // namespace

void MacroAssembler::binary(BinaryOperation operation, Kind kind, Register destination,
                            Register left, Operand right) {
  if (isFloat(kind)) return floatBinary(emitter_, operation, kind, destination, left, right.reg());
  if (right.isRegister()) {
    return withRegister(emitter_, operation, kind, destination, left, right.reg());
  }
  withConstant(emitter_, operation, kind, destination, left, signedValue(kind, right.value()));
}

void MacroAssembler::binary(BinaryOperation operation, Kind kind, Register destination,
                            Register left, Address right) {
  const Register loaded = isFloat(kind) ? kFloatScratch : kValueScratch;
  load(isWide(kind) ? BasicType::kLong : BasicType::kInt, loaded, right);
  binary(operation, kind, destination, left, loaded);
}

void MacroAssembler::unary(UnaryOperation operation, Kind kind, Register destination,
                           Register source) {
  if (isFloat(kind)) return floatUnary(emitter_, operation, kind, destination, source);
  const a64::Gp result = gp(destination, kind);
  const a64::Gp value = gp(source, kind);
  switch (operation) {
    case UnaryOperation::kNegate: emitter_.neg(result, value); break;
    case UnaryOperation::kAbsolute:
      emitter_.cmp(value, 0);
      emitter_.emit(Inst::kIdCneg, result, value, CondCode::kLT);
      break;
    case UnaryOperation::kBitCount: countBits(emitter_, kind, destination, source); break;
    case UnaryOperation::kLeadingZeros: emitter_.clz(result, value); break;
    case UnaryOperation::kTrailingZeros:
      emitter_.rbit(result, value);
      emitter_.clz(result, result);
      break;
    case UnaryOperation::kReverseBytes: emitter_.rev(result, value); break;
    default: assert(!"not an operation on integers");
  }
}

void MacroAssembler::convert(Kind from, Kind to, Register destination, Register source) {
  assert(from != to);
  if (isFloat(from) || isFloat(to)) return floatConvert(emitter_, from, to, destination, source);
  emitter_.emit(isWide(to) ? Inst::kIdSxtw : Inst::kIdMov, gp(destination, to),
                gp(source, Kind::kInt));
}

void MacroAssembler::narrow(BasicType type, Register destination, Register source) {
  const a64::Gp result = gp(destination, Kind::kInt);
  const a64::Gp value = gp(source, Kind::kInt);
  switch (type) {
    case BasicType::kBoolean: emitter_.and_(result, value, 1); break;
    case BasicType::kByte: emitter_.sxtb(result, value); break;
    case BasicType::kChar: emitter_.uxth(result, value); break;
    case BasicType::kShort: emitter_.sxth(result, value); break;
    default: move(kindOf(type), destination, source);
  }
}

}  // namespace breve::jit
