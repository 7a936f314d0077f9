// Floating-point arithmetic on AArch64, whose conversions saturate as Java's do.
#include "jit/assembler/floating_point.h"

#include <array>

#include "jit/assembler/a64/emitter.h"

namespace breve::jit {
namespace {

Inst instructionFor(UnaryOperation operation) {
  switch (operation) {
    case UnaryOperation::kNegate: return Inst::kIdFneg_v;
    case UnaryOperation::kAbsolute: return Inst::kIdFabs_v;
    case UnaryOperation::kSquareRoot: return Inst::kIdFsqrt_v;
    case UnaryOperation::kFloor: return Inst::kIdFrintm_v;
    case UnaryOperation::kCeiling: return Inst::kIdFrintp_v;
    case UnaryOperation::kRoundToEven: return Inst::kIdFrintn_v;
    default: return Inst::kIdNone;
  }
}

}  // namespace

void floatBinary(MacroAssembler::Emitter& emitter, BinaryOperation operation, Kind kind,
                 Register destination, Register left, Register right) {
  // In the order of BinaryOperation.
  static constexpr std::array kArithmetic = {Inst::kIdFadd_v, Inst::kIdFsub_v, Inst::kIdFmul_v,
                                             Inst::kIdFdiv_v};
  Inst instruction = operation == BinaryOperation::kMinimum ? Inst::kIdFmin_v : Inst::kIdFmax_v;
  if (operation < BinaryOperation::kMinimum)
    instruction = kArithmetic.at(static_cast<size_t>(operation));
  emitter.emit(instruction, scalar(destination, kind), scalar(left, kind), scalar(right, kind));
}

void floatUnary(MacroAssembler::Emitter& emitter, UnaryOperation operation, Kind kind,
                Register destination, Register source) {
  emitter.emit(instructionFor(operation), scalar(destination, kind), scalar(source, kind));
}

void floatConvert(MacroAssembler::Emitter& emitter, Kind from, Kind to, Register destination,
                  Register source) {
  if (!isFloat(to)) {
    emitter.fcvtzs(gp(destination, to), scalar(source, from));
  } else if (!isFloat(from)) {
    emitter.scvtf(scalar(destination, to), gp(source, from));
  } else {
    emitter.fcvt(scalar(destination, to), scalar(source, from));
  }
}

}  // namespace breve::jit
