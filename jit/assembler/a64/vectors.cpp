// NEON.
#include <array>
#include <bit>

#include "jit/assembler/a64/emitter.h"
#include "jit/assembler/vector_assembler.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;
using enum a64::Inst::Id;

constexpr uint32_t kSize = 16;

a64::VecV whole(Register reg) { return a64::v(indexOf(reg) - kFirstFloatRegister); }

a64::Vec lanesOf(Register reg, BasicType lane) {
  const a64::VecV v = whole(reg);
  return std::array<a64::Vec, 4>{v.b16(), v.h8(), v.s4(), v.d2()}.at(sizeShift(lane));
}

a64::Vec lowerLanesOf(Register reg, BasicType lane) {
  const a64::VecV v = whole(reg);
  return std::array<a64::Vec, 3>{v.b8(), v.h4(), v.s2()}.at(sizeShift(lane));
}

a64::Vec partOf(Register reg, uint32_t bytes) {
  const a64::VecV v = whole(reg);
  return std::array<a64::Vec, 5>{v.b(), v.h(), v.s(), v.d(), v.q()}.at(std::countr_zero(bytes));
}

Inst instructionFor(BinaryOperation operation, BasicType lane) {
  // In the order of BinaryOperation.
  static constexpr std::array kOfFloats = {kIdFadd_v, kIdFsub_v, kIdFmul_v, kIdFdiv_v};
  if (lane == BasicType::kFloat || lane == BasicType::kDouble)
    return kOfFloats.at(static_cast<size_t>(operation));
  switch (operation) {
    case kAdd: return kIdAdd_v;
    case kSubtract: return kIdSub_v;
    case kMultiply: return kIdMul_v;
    case kShiftLeft: return kIdShl_v;
    case kShiftRight: return kIdSshr_v;
    case kShiftRightUnsigned: return kIdUshr_v;
    case kAnd: return kIdAnd_v;
    case kOr: return kIdOrr_v;
    case kXor: return kIdEor_v;
    case kMinimum: return kIdSmin_v;
    case kMaximum: return kIdSmax_v;
    default: return kIdNone;
  }
}

// An index can be scaled only by the size of the access, and then there can be no offset.
a64::Mem memory(MacroAssembler& scalar, Address address, uint32_t bytes) {
  constexpr uint32_t kMostScaledOffset = 4095;
  const auto offset = static_cast<uint32_t>(address.offset);
  const int32_t kept =
      offset % bytes == 0 && offset / bytes <= kMostScaledOffset ? address.offset : 0;
  address.offset -= kept;
  if (address.base != Register::kNone && address.index == Register::kNone && address.offset == 0)
    return a64::ptr(gp(address.base), kept);
  scalar.loadAddress(kScratch, address);
  return a64::ptr(gp(kScratch), kept);
}

}  // namespace

uint32_t VectorAssembler::size() { return kSize; }

void VectorAssembler::load(Register destination, Address address, uint32_t bytes) {
  emitter_.emit(kIdLdr_v, partOf(destination, bytes), memory(scalar_, address, bytes));
}

void VectorAssembler::store(Address address, Register source, uint32_t bytes) {
  emitter_.emit(kIdStr_v, partOf(source, bytes), memory(scalar_, address, bytes));
}

void VectorAssembler::broadcast(BasicType lane, Register destination, Register source) {
  const a64::VecV v = whole(source);
  const std::array<a64::Vec, 4> lowest = {v.b(0), v.h(0), v.s(0), v.d(0)};
  emitter_.emit(kIdDup_v, lanesOf(destination, lane), lowest.at(sizeShift(lane)));
}

void VectorAssembler::moveDown(Register destination, Register source, uint32_t bytes) {
  emitter_.emit(kIdExt_v, whole(destination).b16(), whole(source).b16(), whole(source).b16(),
                bytes);
}

void VectorAssembler::binary(BinaryOperation operation, BasicType lane, Register destination,
                             Register left, Register right) {
  if (operation >= kAnd && operation <= kXor) lane = BasicType::kByte;
  emitter_.emit(instructionFor(operation, lane), lanesOf(destination, lane), lanesOf(left, lane),
                lanesOf(right, lane));
}

void VectorAssembler::shift(BinaryOperation operation, BasicType lane, Register destination,
                            Register source, uint32_t distance) {
  emitter_.emit(instructionFor(operation, lane), lanesOf(destination, lane), lanesOf(source, lane),
                distance);
}

void VectorAssembler::squareRoot(BasicType lane, Register destination, Register source) {
  emitter_.emit(kIdFsqrt_v, lanesOf(destination, lane), lanesOf(source, lane));
}

void VectorAssembler::convert(BasicType from, BasicType to, Register destination, Register source) {
  if (sizeShift(to) < sizeShift(from)) {
    emitter_.emit(from == BasicType::kDouble ? kIdFcvtn_v : kIdXtn_v, lowerLanesOf(destination, to),
                  lanesOf(source, from));
  } else if (from == BasicType::kFloat) {
    emitter_.emit(kIdFcvtl_v, lanesOf(destination, to), lowerLanesOf(source, from));
  } else {
    if (to != BasicType::kFloat) {
      emitter_.emit(from == BasicType::kChar ? kIdUshll_v : kIdSshll_v, lanesOf(destination, to),
                    lowerLanesOf(source, from), 0);
      source = destination;
    }
    if (to == BasicType::kFloat || to == BasicType::kDouble)
      emitter_.emit(kIdScvtf_v, lanesOf(destination, to), lanesOf(source, to));
  }
}

void VectorAssembler::finish() {}

}  // namespace breve::jit
