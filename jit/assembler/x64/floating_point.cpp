// Floating-point arithmetic on x86-64.
//
// A scalar instruction keeps the rest of its destination, and so waits for whatever last wrote it.
// Each sequence here takes that rest from a source, or clears the destination first.
#include "jit/assembler/floating_point.h"

#include <array>
#include <utility>

#include "jit/assembler/x64/emitter.h"

namespace breve::jit {
namespace {

using Emitter = MacroAssembler::Emitter;

// In the order of BinaryOperation.
constexpr std::array<FloatInstruction, 4> kArithmetic = {{
    {Inst::kIdAddss, Inst::kIdAddsd, Inst::kIdVaddss, Inst::kIdVaddsd},
    {Inst::kIdSubss, Inst::kIdSubsd, Inst::kIdVsubss, Inst::kIdVsubsd},
    {Inst::kIdMulss, Inst::kIdMulsd, Inst::kIdVmulss, Inst::kIdVmulsd},
    {Inst::kIdDivss, Inst::kIdDivsd, Inst::kIdVdivss, Inst::kIdVdivsd},
}};
constexpr FloatInstruction kBitwiseAnd = {Inst::kIdAndps, Inst::kIdAndps, Inst::kIdVandps,
                                          Inst::kIdVandps};
constexpr FloatInstruction kBitwiseOr = {Inst::kIdOrps, Inst::kIdOrps, Inst::kIdVorps,
                                         Inst::kIdVorps};
constexpr FloatInstruction kLesser = {Inst::kIdMinss, Inst::kIdMinsd, Inst::kIdVminss,
                                      Inst::kIdVminsd};
constexpr FloatInstruction kGreater = {Inst::kIdMaxss, Inst::kIdMaxsd, Inst::kIdVmaxss,
                                       Inst::kIdVmaxsd};
constexpr FloatInstruction kBitwiseXor = {Inst::kIdXorps, Inst::kIdXorps, Inst::kIdVxorps,
                                          Inst::kIdVxorps};
constexpr FloatInstruction kRoot = {Inst::kIdSqrtss, Inst::kIdSqrtsd, Inst::kIdVsqrtss,
                                    Inst::kIdVsqrtsd};
constexpr FloatInstruction kRound = {Inst::kIdRoundss, Inst::kIdRoundsd, Inst::kIdVroundss,
                                     Inst::kIdVroundsd};
constexpr FloatInstruction kToOtherPrecision = {Inst::kIdCvtss2sd, Inst::kIdCvtsd2ss,
                                                Inst::kIdVcvtss2sd, Inst::kIdVcvtsd2ss};
constexpr FloatInstruction kFromInteger = {Inst::kIdCvtsi2ss, Inst::kIdCvtsi2sd, Inst::kIdVcvtsi2ss,
                                           Inst::kIdVcvtsi2sd};
constexpr FloatInstruction kTruncate = {Inst::kIdCvttss2si, Inst::kIdCvttsd2si, Inst::kIdVcvttss2si,
                                        Inst::kIdVcvttsd2si};

// destination = first OPERATION rest. Without AVX, `rest` does not read the destination unless
// that is `first`.
template <typename... Operands>
void emitScalar(Emitter& emitter, const FloatInstruction& instruction, Kind kind,
                Register destination, Register first, Operands... rest) {
  if (emitter.hasLevel3) {
    emitter.emit(emitter.select(instruction, kind), xmm(destination), xmm(first), rest...);
  } else {
    emitter.moveRegister(kind, destination, first);
    emitter.emit(emitter.select(instruction, kind), xmm(destination), rest...);
  }
}

// Truncation gives MIN for whatever does not fit, where Java wants MIN, MAX or zero (JVMS 2.8).
void toInteger(Emitter& emitter, Kind from, Kind to, Register destination, Register source) {
  const Label done = emitter.buffer.newLabel();
  const x86::Gp result = gp(destination, to);
  emitter.emit(emitter.select(kTruncate, from), result, xmm(source));
  emitter.cmp(result, 1);  // overflows for MIN alone
  emitter.jumpIf(x86::CondCode::kNO, done);
  emitter.moveConstant(from, kFloatScratch, 0);
  emitter.compareFloats(from, kFloatScratch, source);
  emitter.jumpIf(x86::CondCode::kA, done);
  emitter.not_(result);
  emitter.jumpIf(x86::CondCode::kNP, done);
  emitter.moveConstant(to, destination, 0);
  emitter.buffer.bind(done, emitter.buffer.offset());
}

// Rounds without SSE4.1, by way of the nearest long. What has none is whole already, or is a NaN.
void roundThroughInteger(Emitter& emitter, x86::RoundImm mode, Kind kind, Register destination,
                         Register source) {
  const Label done = emitter.buffer.newLabel();
  const x86::Gp whole = gp(kScratch);
  const auto convertBack = [&] {
    emitter.emit(emitter.select(kFromInteger, kind), xmm(kFloatScratch), whole);
  };
  emitter.moveRegister(kind, destination, source);
  emitter.emit(isWide(kind) ? Inst::kIdCvtsd2si : Inst::kIdCvtss2si, whole, xmm(destination));
  emitter.cmp(whole, 1);  // overflows for MIN alone
  emitter.jumpIf(x86::CondCode::kO, done);
  convertBack();
  // A comparison sets the carry if its left side is less.
  if (mode == x86::RoundImm::kDown) {
    emitter.compareFloats(kind, destination, kFloatScratch);
    emitter.sbb(whole, 0);
    convertBack();
  } else if (mode == x86::RoundImm::kUp) {
    emitter.compareFloats(kind, kFloatScratch, destination);
    emitter.adc(whole, 0);
    convertBack();
  }
  // A result of zero keeps the argument's sign.
  emitter.moveRegister(kind, kScratch, destination);
  emitter.shr(gp(kScratch, kind), bitsIn(kind) - 1);
  emitter.shl(gp(kScratch, kind), bitsIn(kind) - 1);
  emitter.moveRegister(kind, destination, kScratch);
  emitter.orps(xmm(destination), xmm(kFloatScratch));
  emitter.buffer.bind(done, emitter.buffer.offset());
}

// The instructions are right only for operands that differ. Java passes on a NaN, and takes -0.0 to
// be less than 0.0.
void extremum(Emitter& emitter, bool isMinimum, Kind kind, Register destination, Register left,
              Register right) {
  if (destination == right) std::swap(left, right);
  const Label differ = emitter.buffer.newLabel();
  const Label unordered = emitter.buffer.newLabel();
  const Label done = emitter.buffer.newLabel();
  const auto finishWith = [&](const FloatInstruction& instruction, Label next) {
    emitScalar(emitter, instruction, kind, destination, left, xmm(right));
    if (next != done) emitter.jumpTo(done, Reach::kShort);
    emitter.buffer.bind(next, emitter.buffer.offset());
  };
  emitter.compareFloats(kind, left, right);
  emitter.jumpIf(x86::CondCode::kNE, differ);
  emitter.jumpIf(x86::CondCode::kP, unordered);
  finishWith(isMinimum ? kBitwiseOr : kBitwiseAnd, unordered);
  finishWith(kArithmetic[0], differ);
  finishWith(isMinimum ? kLesser : kGreater, done);
}

}  // namespace

void floatBinary(Emitter& emitter, BinaryOperation operation, Kind kind, Register destination,
                 Register left, Register right) {
  if (operation >= BinaryOperation::kMinimum)
    return extremum(emitter, operation == BinaryOperation::kMinimum, kind, destination, left,
                    right);
  if (!emitter.hasLevel3 && destination == right && left != right) {
    if (operation == BinaryOperation::kAdd || operation == BinaryOperation::kMultiply) {
      std::swap(left, right);
    } else {
      emitter.moveRegister(kind, kFloatScratch, right);
      right = kFloatScratch;
    }
  }
  emitScalar(emitter, kArithmetic.at(static_cast<size_t>(operation)), kind, destination, left,
             xmm(right));
}

void floatBinary(Emitter& emitter, BinaryOperation operation, Kind kind, Register destination,
                 Register left, Address right) {
  emitScalar(emitter, kArithmetic.at(static_cast<size_t>(operation)), kind, destination, left,
             memory(right, kind));
}

void floatUnary(Emitter& emitter, UnaryOperation operation, Kind kind, Register destination,
                Register source) {
  const auto applyMask = [&](const FloatInstruction& instruction, uint64_t mask) {
    emitter.moveConstant(kind, kFloatScratch, static_cast<int64_t>(mask));
    emitScalar(emitter, instruction, kind, destination, source, xmm(kFloatScratch));
  };
  const auto round = [&](x86::RoundImm mode) {
    if (!emitter.hasLevel2) return roundThroughInteger(emitter, mode, kind, destination, source);
    emitScalar(emitter, kRound, kind, destination, source, xmm(source),
               static_cast<uint32_t>(mode | x86::RoundImm::kSuppress));
  };
  const uint64_t signBit = uint64_t{1} << (bitsIn(kind) - 1);
  switch (operation) {
    case UnaryOperation::kNegate: return applyMask(kBitwiseXor, signBit);
    case UnaryOperation::kAbsolute: return applyMask(kBitwiseAnd, signBit - 1);
    case UnaryOperation::kSquareRoot:
      return emitScalar(emitter, kRoot, kind, destination, source, xmm(source));
    case UnaryOperation::kFloor: return round(x86::RoundImm::kDown);
    case UnaryOperation::kCeiling: return round(x86::RoundImm::kUp);
    case UnaryOperation::kRoundToEven: return round(x86::RoundImm::kNearest);
    default: assert(!"not an operation on floats");
  }
}

void floatConvert(Emitter& emitter, Kind from, Kind to, Register destination, Register source) {
  if (!isFloat(to)) return toInteger(emitter, from, to, destination, source);
  if (isFloat(from)) {
    return emitScalar(emitter, kToOtherPrecision, from, destination, source, xmm(source));
  }
  emitter.moveConstant(to, destination, 0);
  emitScalar(emitter, kFromInteger, to, destination, destination, gp(source, from));
}

}  // namespace breve::jit
