// AVX2.
#include <array>

#include "jit/assembler/vector_assembler.h"
#include "jit/assembler/x64/emitter.h"
#include "jit/assembler/x64/features.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;
using enum x86::Inst::Id;

constexpr uint32_t kSize = 32;
// For vpshufd and vpermq: the first and the third part, side by side.
constexpr uint32_t kEvenParts = 0b10'00;

x86::Ymm ymm(Register reg) { return xmm(reg).ymm(); }

// By the lane's size.
using Forms = std::array<Inst, 4>;

Forms integerForms(BinaryOperation operation) {
  switch (operation) {
    case kAdd: return {kIdVpaddb, kIdVpaddw, kIdVpaddd, kIdVpaddq};
    case kSubtract: return {kIdVpsubb, kIdVpsubw, kIdVpsubd, kIdVpsubq};
    case kMultiply: return {kIdNone, kIdVpmullw, kIdVpmulld};
    case kShiftLeft: return {kIdNone, kIdVpsllw, kIdVpslld, kIdVpsllq};
    case kShiftRight: return {kIdNone, kIdVpsraw, kIdVpsrad};
    case kShiftRightUnsigned: return {kIdNone, kIdVpsrlw, kIdVpsrld, kIdVpsrlq};
    case kAnd: return {kIdVpand, kIdVpand, kIdVpand, kIdVpand};
    case kOr: return {kIdVpor, kIdVpor, kIdVpor, kIdVpor};
    case kXor: return {kIdVpxor, kIdVpxor, kIdVpxor, kIdVpxor};
    case kMinimum: return {kIdNone, kIdNone, kIdVpminsd};
    case kMaximum: return {kIdNone, kIdNone, kIdVpmaxsd};
    default: return {};
  }
}

Inst instructionFor(BinaryOperation operation, BasicType lane) {
  // In the order of BinaryOperation.
  static constexpr std::array kOfFloats = {kIdVaddps, kIdVsubps, kIdVmulps, kIdVdivps};
  static constexpr std::array kOfDoubles = {kIdVaddpd, kIdVsubpd, kIdVmulpd, kIdVdivpd};
  if (lane == BasicType::kFloat) return kOfFloats.at(static_cast<size_t>(operation));
  if (lane == BasicType::kDouble) return kOfDoubles.at(static_cast<size_t>(operation));
  return integerForms(operation)[sizeShift(lane)];
}

Inst moveOf(uint32_t bytes) {
  if (bytes == 4) return kIdVmovd;
  return bytes == 8 ? kIdVmovq : kIdVmovdqu;
}

x86::Vec partOf(Register reg, uint32_t bytes) {
  if (bytes == kSize) return ymm(reg);
  return xmm(reg);
}

Inst wideningOf(BasicType from, BasicType to) {
  switch (from) {
    case BasicType::kByte: return kIdVpmovsxbw;
    case BasicType::kShort: return kIdVpmovsxwd;
    case BasicType::kChar: return kIdVpmovzxwd;
    case BasicType::kFloat: return kIdVcvtps2pd;
    default: return to == BasicType::kLong ? kIdVpmovsxdq : kIdVcvtdq2pd;
  }
}

}  // namespace

uint32_t VectorAssembler::size() {
  // Routines that are compiled for wide vectors also use the bit instructions.
  const bool isWide =
      CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2);
  return isWide && !assemblerSwitches.baselineCpu ? kSize : 0;
}

void VectorAssembler::load(Register destination, Address address, uint32_t bytes) {
  emitter_.emit(moveOf(bytes), partOf(destination, bytes), memory(address, bytes));
}

void VectorAssembler::store(Address address, Register source, uint32_t bytes) {
  emitter_.emit(moveOf(bytes), memory(address, bytes), partOf(source, bytes));
}

void VectorAssembler::broadcast(BasicType lane, Register destination, Register source) {
  static constexpr Forms kForms = {kIdVpbroadcastb, kIdVpbroadcastw, kIdVpbroadcastd,
                                   kIdVpbroadcastq};
  emitter_.emit(kForms[sizeShift(lane)], ymm(destination), xmm(source));
}

void VectorAssembler::moveDown(Register destination, Register source, uint32_t bytes) {
  if (bytes == kSize / 2) {
    emitter_.vextracti128(xmm(destination), ymm(source), 1);
  } else {
    emitter_.vpsrldq(xmm(destination), xmm(source), bytes);
  }
}

void VectorAssembler::binary(BinaryOperation operation, BasicType lane, Register destination,
                             Register left, Register right) {
  emitter_.emit(instructionFor(operation, lane), ymm(destination), ymm(left), ymm(right));
}

void VectorAssembler::shift(BinaryOperation operation, BasicType lane, Register destination,
                            Register source, uint32_t distance) {
  emitter_.emit(instructionFor(operation, lane), ymm(destination), ymm(source), distance);
}

void VectorAssembler::squareRoot(BasicType lane, Register destination, Register source) {
  emitter_.emit(lane == BasicType::kFloat ? kIdVsqrtps : kIdVsqrtpd, ymm(destination), ymm(source));
}

void VectorAssembler::convert(BasicType from, BasicType to, Register destination, Register source) {
  const x86::Ymm result = ymm(destination);
  if (sizeShift(to) > sizeShift(from)) {
    emitter_.emit(wideningOf(from, to), result, xmm(source));
  } else if (from == BasicType::kDouble) {
    emitter_.vcvtpd2ps(xmm(destination), ymm(source));
  } else if (to == BasicType::kFloat) {
    emitter_.vcvtdq2ps(result, ymm(source));
  } else {
    // Each half is narrowed within itself. Packing saturates, so the upper bits must go first.
    if (from == BasicType::kLong) {
      emitter_.vpshufd(result, ymm(source), kEvenParts);
    } else {
      shift(kShiftLeft, from, destination, source, 8 << sizeShift(to));
      shift(kShiftRightUnsigned, from, destination, destination, 8 << sizeShift(to));
      emitter_.emit(from == BasicType::kInt ? kIdVpackusdw : kIdVpackuswb, result, result, result);
    }
    emitter_.vpermq(result, result, kEvenParts);
  }
}

// The SSE instructions of C code would otherwise wait for the upper halves.
void VectorAssembler::finish() { emitter_.vzeroupper(); }

}  // namespace breve::jit
