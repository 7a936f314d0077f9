// NEON. Every operation works on all 16 bytes, whatever the vector's size.
#include <algorithm>
#include <array>
#include <bit>

#include "jit/assembler/a64/emitter.h"
#include "jit/assembler/vector_assembler.h"
#include "vm/base/fatal.h"

namespace breve::jit {
namespace {

using enum VectorOperation;
using enum BasicType;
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

Inst comparisonOf(Condition condition, bool isOfFloats) {
  switch (condition) {
    case Condition::kEqual: return isOfFloats ? kIdFcmeq_v : kIdCmeq_v;
    case Condition::kGreater: return isOfFloats ? kIdFcmgt_v : kIdCmgt_v;
    case Condition::kGreaterOrEqual: return isOfFloats ? kIdFcmge_v : kIdCmge_v;
    case Condition::kAbove: return kIdCmhi_v;
    case Condition::kAboveOrEqual: return kIdCmhs_v;
    default: return kIdNone;
  }
}

Inst formForFloats(VectorOperation operation) {
  switch (operation) {
    case kAdd: return kIdFadd_v;
    case kSubtract: return kIdFsub_v;
    case kMultiply: return kIdFmul_v;
    case kDivide: return kIdFdiv_v;
    case kMinimum: return kIdFmin_v;
    case kMaximum: return kIdFmax_v;
    case kAbsolute: return kIdFabs_v;
    case kSquareRoot: return kIdFsqrt_v;
    case kAddProduct: return kIdFmla_v;
    default: return kIdNone;
  }
}

Inst formForIntegers(VectorOperation operation, BasicType lane) {
  const auto unlessLong = [&](Inst form) { return lane == kLong ? kIdNone : form; };
  switch (operation) {
    case kAdd: return kIdAdd_v;
    case kSubtract: return kIdSub_v;
    case kMultiply: return unlessLong(kIdMul_v);
    case kMinimum: return unlessLong(kIdSmin_v);
    case kMaximum: return unlessLong(kIdSmax_v);
    case kMinimumUnsigned: return unlessLong(kIdUmin_v);
    case kMaximumUnsigned: return unlessLong(kIdUmax_v);
    case kAddSaturating: return kIdSqadd_v;
    case kSubtractSaturating: return kIdSqsub_v;
    case kAddSaturatingUnsigned: return kIdUqadd_v;
    case kSubtractSaturatingUnsigned: return kIdUqsub_v;
    case kShiftLeft:
    case kShiftRightUnsigned: return kIdUshl_v;
    case kShiftRight: return kIdSshl_v;
    case kMultiplyLowHalves: return lane == kLong ? kIdUmull_v : kIdNone;
    case kShiftAllLeft: return kIdShl_v;
    case kShiftAllRight: return kIdSshr_v;
    case kShiftAllRightUnsigned: return kIdUshr_v;
    case kAbsolute: return kIdAbs_v;
    case kBitCount: return lane == kByte ? kIdCnt_v : kIdNone;
    case kLeadingZeros: return unlessLong(kIdClz_v);
    case kWidenBytes: return lane == kShort ? kIdUshll_v : kIdNone;
    case kMaskToBits: return lane == kByte ? kIdAddp_v : kIdNone;
    case kPermute: return lane == kByte ? kIdTbl_v : kIdNone;
    case kLaneNumbers: return lane == kByte ? kIdIns_v : kIdNone;
    case kBroadcast: return kIdDup_v;
    default: return kIdNone;
  }
}

// A lane's size doubles, halves or stays.
Inst conversionOf(BasicType from, BasicType to) {
  const bool areFloats = isFloat(kindOf(from));
  const bool becomeFloats = isFloat(kindOf(to));
  const int growth = static_cast<int>(sizeShift(to)) - static_cast<int>(sizeShift(from));
  if (areFloats && becomeFloats)
    return growth == 0 ? kIdNone : growth > 0 ? kIdFcvtl_v : kIdFcvtn_v;
  if (areFloats) return growth == 0 || (from == kDouble && to == kInt) ? kIdFcvtzs_v : kIdNone;
  if (becomeFloats) return growth == 0 ? kIdScvtf_v : kIdNone;
  if (growth == 1) return from == kChar ? kIdUshll_v : kIdSshll_v;
  return growth == -1 && from != kChar ? kIdXtn_v : kIdNone;
}

Inst formOf(const VectorInstruction& instruction) {
  const VectorShape shape = instruction.shape;
  switch (instruction.operation) {
    case kAnd: return kIdAnd_v;
    case kOr: return kIdOrr_v;
    case kXor: return kIdEor_v;
    case kSelect: return kIdBsl_v;
    case kMoveDown: return kIdExt_v;
    case kZero: return kIdMovi_v;
    case kFirstLane: return kIdFmov_v;
    case kCompare: return comparisonOf(instruction.condition, shape.isOfFloats());
    case kConvert: return conversionOf(instruction.from, shape.lane);
    default:
      return shape.isOfFloats() ? formForFloats(instruction.operation)
                                : formForIntegers(instruction.operation, shape.lane);
  }
}

// The code of one VectorInstruction.
class Encoder {
 public:
  Encoder(MacroAssembler::Emitter& emitter, const VectorInstruction& instruction,
          Register destination, std::span<const Register> sources)
      : emitter_(emitter),
        instruction_(instruction),
        form_(formOf(instruction)),
        lane_(isOfBits(instruction.operation) ? kByte : instruction.shape.lane),
        destination_(destination),
        sources_(sources) {}

  void run() {
    switch (instruction_.operation) {
      case kShiftRight:
      case kShiftRightUnsigned:
        emitter_.emit(kIdNeg_v, scratch(), source(1));
        emitter_.emit(form_, result(), source(0), scratch());
        break;
      case kMultiplyLowHalves: multiplyLowHalves(); break;
      case kShiftAllLeft:
      case kShiftAllRight:
      case kShiftAllRightUnsigned:
        emitter_.emit(form_, result(), source(0), instruction_.distance);
        break;
      case kConvert: convert(instruction_.from); break;
      case kWidenBytes: convert(kByte); break;
      case kMoveDown:
        emitter_.emit(form_, result(), source(0), source(0), instruction_.distance);
        break;
      case kAddProduct: addProduct(); break;
      case kSelect: select(); break;
      case kMaskToBits: maskToBits(); break;
      case kZero: emitter_.emit(form_, result(), 0); break;
      case kLaneNumbers: laneNumbers(); break;
      case kBroadcast: broadcast(); break;
      case kFirstLane: emitter_.moveRegister(kindOf(lane_), destination_, sources_[0]); break;
      default:
        if (sources_.size() == 1) {
          emitter_.emit(form_, result(), source(0));
        } else {
          emitter_.emit(form_, result(), source(0), source(1));
        }
    }
  }

 private:
  static bool isOfBits(VectorOperation operation) {
    return (operation >= kAnd && operation <= kXor) || operation == kSelect ||
           operation == kMoveDown || operation == kZero;
  }

  a64::Vec result() const { return lanesOf(destination_, lane_); }
  a64::Vec source(size_t which) const { return lanesOf(sources_[which], lane_); }
  a64::Vec scratch() const { return lanesOf(kFloatScratch, lane_); }
  void move(Register to, Register from) {
    if (to != from) emitter_.emit(kIdMov_v, whole(to).b16(), whole(from).b16());
  }

  void multiplyLowHalves() {
    emitter_.emit(kIdXtn_v, lowerLanesOf(kFloatScratch, kInt), source(0));
    emitter_.emit(kIdXtn_v, lowerLanesOf(destination_, kInt), source(1));
    emitter_.emit(form_, result(), lowerLanesOf(kFloatScratch, kInt),
                  lowerLanesOf(destination_, kInt));
  }

  void convert(BasicType from) {
    const a64::Vec input = lanesOf(sources_[0], from);
    if (sizeShift(from) == sizeShift(lane_)) {
      emitter_.emit(form_, result(), input);
    } else if (form_ == kIdFcvtzs_v) {
      emitter_.emit(form_, lanesOf(destination_, from), input);
      emitter_.emit(kIdSqxtn_v, lowerLanesOf(destination_, lane_), lanesOf(destination_, from));
    } else if (sizeShift(from) > sizeShift(lane_)) {
      emitter_.emit(form_, lowerLanesOf(destination_, lane_), input);
    } else if (from == kFloat) {
      emitter_.emit(form_, result(), lowerLanesOf(sources_[0], from));
    } else {
      emitter_.emit(form_, result(), lowerLanesOf(sources_[0], from), 0);
    }
  }

  void addProduct() {
    const bool holdsFactor =
        destination_ != sources_[0] && std::ranges::count(sources_, destination_) != 0;
    const Register sum = holdsFactor ? kFloatScratch : destination_;
    move(sum, sources_[0]);
    emitter_.emit(form_, lanesOf(sum, lane_), source(1), source(2));
    move(destination_, sum);
  }

  void select() {
    if (destination_ == sources_[1]) {
      emitter_.emit(kIdBif_v, result(), source(2), source(0));
    } else if (destination_ == sources_[2]) {
      emitter_.emit(kIdBit_v, result(), source(1), source(0));
    } else {
      move(destination_, sources_[0]);
      emitter_.emit(form_, result(), source(1), source(2));
    }
  }

  // Each lane keeps its own bit, and three rounds of sums gather eight lanes in a byte.
  void maskToBits() {
    emitter_.moveNumber(Kind::kLong, kScratch, static_cast<int64_t>(0x8040'2010'0804'0201));
    emitter_.emit(kIdDup_v, lanesOf(kFloatScratch, kLong), gp(kScratch));
    emitter_.emit(kIdAnd_v, scratch(), scratch(), source(0));
    for (int round = 0; round < 3; ++round) emitter_.emit(form_, scratch(), scratch(), scratch());
    emitter_.emit(kIdUmov_v, gp(destination_, Kind::kInt), whole(kFloatScratch).h(0));
  }

  void laneNumbers() {
    emitter_.moveNumber(Kind::kLong, kScratch, 0x0706'0504'0302'0100);
    emitter_.moveRegister(Kind::kLong, destination_, kScratch);
    emitter_.moveNumber(Kind::kLong, kScratch, 0x0f0e'0d0c'0b0a'0908);
    emitter_.emit(form_, whole(destination_).d(1), gp(kScratch));
  }

  void broadcast() {
    if (!isFloat(sources_[0])) {
      emitter_.emit(form_, result(), gp(sources_[0], kindOf(lane_)));
      return;
    }
    const a64::VecV v = whole(sources_[0]);
    const std::array<a64::Vec, 4> lowest = {v.b(0), v.h(0), v.s(0), v.d(0)};
    emitter_.emit(form_, result(), lowest.at(sizeShift(lane_)));
  }

  MacroAssembler::Emitter& emitter_;
  const VectorInstruction& instruction_;
  const Inst form_;
  const BasicType lane_;
  const Register destination_;
  const std::span<const Register> sources_;
};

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

uint32_t VectorAssembler::size() { return sizeLimit < kSize ? 0 : kSize; }

bool VectorAssembler::has(const VectorInstruction& instruction, uint32_t registerSize) {
  const VectorShape shape = instruction.shape;
  const BasicType from = instruction.operation == kConvert ? instruction.from : shape.lane;
  return std::max(shape.bytes(), shape.with(from).bytes()) <= registerSize &&
         formOf(instruction) != kIdNone;
}

bool VectorAssembler::hasMaskedAccess(VectorShape /*shape*/, uint32_t /*registerSize*/) {
  return false;
}

void VectorAssembler::emit(const VectorInstruction& instruction, Register destination,
                           std::span<const Register> sources) {
  assert(has(instruction, size_));
  Encoder(emitter_, instruction, destination, sources).run();
}

void VectorAssembler::move(Register destination, Register source, uint32_t /*bytes*/) {
  emitter_.emit(kIdMov_v, whole(destination).b16(), whole(source).b16());
}

void VectorAssembler::load(Register destination, Address address, uint32_t bytes) {
  emitter_.emit(kIdLdr_v, partOf(destination, bytes), memory(scalar_, address, bytes));
}

void VectorAssembler::store(Address address, Register source, uint32_t bytes) {
  emitter_.emit(kIdStr_v, partOf(source, bytes), memory(scalar_, address, bytes));
}

void VectorAssembler::loadMasked(VectorShape /*shape*/, Register /*destination*/,
                                 Address /*address*/, Register /*mask*/) {
  fatal("NEON has no masked load");
}

void VectorAssembler::storeMasked(VectorShape /*shape*/, Address /*address*/, Register /*source*/,
                                  Register /*mask*/) {
  fatal("NEON has no masked store");
}

void VectorAssembler::finish() {}

void VectorAssembler::multiplyAdd(Kind kind, Register destination, Register left, Register right,
                                  Register addend) {
  emitter_.fmadd(scalar(destination, kind), scalar(left, kind), scalar(right, kind),
                 scalar(addend, kind));
}

uint32_t VectorAssembler::longestShortCopy() { return 0; }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): another CPU's needs the emitter
void VectorAssembler::copyShort(Address /*to*/, Address /*from*/, Register /*count*/,
                                uint32_t /*shift*/) {
  fatal("NEON has no masked moves");
}

}  // namespace breve::jit
