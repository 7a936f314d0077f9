// AVX2, and AVX-512 as Ice Lake and Zen 4 have it. Earlier CPUs with AVX-512 slow down when it is
// used, and lack its permutations of bytes. The mask register k1 is a scratch register.
#include <algorithm>
#include <array>

#include "jit/assembler/vector_assembler.h"
#include "jit/assembler/x64/emitter.h"
#include "jit/assembler/x64/features.h"

namespace breve::jit {
namespace {

using enum VectorOperation;
using enum BasicType;
using enum x86::Inst::Id;

constexpr uint32_t kSseSize = 16;
constexpr uint32_t kAvx2Size = 32;
constexpr uint32_t kAvx512Size = 64;
// For vpshufd and vpermq: the first and the third part, side by side.
constexpr uint32_t kEvenParts = 0b10'00;
constexpr uint32_t kHalvesSwapped = 0b01'00'11'10;

x86::Vec partOf(Register reg, uint32_t bytes) {
  if (bytes == kAvx512Size) return xmm(reg).zmm();
  if (bytes == kAvx2Size) return xmm(reg).ymm();
  return xmm(reg);
}

// For bytes, shorts, ints, longs, floats and doubles.
using Forms = std::array<Inst, 6>;

Inst formFor(BasicType lane, const Forms& forms) {
  return forms[sizeShift(lane) + (isFloat(kindOf(lane)) ? 2 : 0)];
}

Forms formsOf(VectorOperation operation, bool isWidest) {
  const auto all = [](Inst form) { return Forms{form, form, form, form, form, form}; };
  const auto ofFloats = [](Inst single, Inst wide) {
    return Forms{{{}, {}, {}, {}, single, wide}};
  };
  switch (operation) {
    case kAdd: return {kIdVpaddb, kIdVpaddw, kIdVpaddd, kIdVpaddq, kIdVaddps, kIdVaddpd};
    case kSubtract: return {kIdVpsubb, kIdVpsubw, kIdVpsubd, kIdVpsubq, kIdVsubps, kIdVsubpd};
    case kMultiply: return {kIdNone, kIdVpmullw, kIdVpmulld, kIdVpmullq, kIdVmulps, kIdVmulpd};
    case kDivide: return ofFloats(kIdVdivps, kIdVdivpd);
    case kMinimum: return {kIdVpminsb, kIdVpminsw, kIdVpminsd, kIdVpminsq};
    case kMaximum: return {kIdVpmaxsb, kIdVpmaxsw, kIdVpmaxsd, kIdVpmaxsq};
    case kMinimumUnsigned: return {kIdVpminub, kIdVpminuw, kIdVpminud, kIdVpminuq};
    case kMaximumUnsigned: return {kIdVpmaxub, kIdVpmaxuw, kIdVpmaxud, kIdVpmaxuq};
    case kAddSaturating: return {kIdVpaddsb, kIdVpaddsw};
    case kSubtractSaturating: return {kIdVpsubsb, kIdVpsubsw};
    case kAddSaturatingUnsigned: return {kIdVpaddusb, kIdVpaddusw};
    case kSubtractSaturatingUnsigned: return {kIdVpsubusb, kIdVpsubusw};
    case kAnd: return all(isWidest ? kIdVpandd : kIdVpand);
    case kOr: return all(isWidest ? kIdVpord : kIdVpor);
    case kXor: return all(isWidest ? kIdVpxord : kIdVpxor);
    case kShiftLeft: return {kIdNone, kIdVpsllvw, kIdVpsllvd, kIdVpsllvq};
    case kShiftRight: return {kIdNone, kIdVpsravw, kIdVpsravd, kIdVpsravq};
    case kShiftRightUnsigned: return {kIdNone, kIdVpsrlvw, kIdVpsrlvd, kIdVpsrlvq};
    case kPlainMinimum: return ofFloats(kIdVminps, kIdVminpd);
    case kPlainMaximum: return ofFloats(kIdVmaxps, kIdVmaxpd);
    case kMultiplyLowHalves: return {kIdNone, kIdNone, kIdNone, kIdVpmuludq};
    case kShiftAllLeft: return {kIdNone, kIdVpsllw, kIdVpslld, kIdVpsllq};
    case kShiftAllRight: return {kIdNone, kIdVpsraw, kIdVpsrad, kIdVpsraq};
    case kShiftAllRightUnsigned: return {kIdNone, kIdVpsrlw, kIdVpsrld, kIdVpsrlq};
    case kAbsolute: return {kIdVpabsb, kIdVpabsw, kIdVpabsd, kIdVpabsq};
    case kSquareRoot: return ofFloats(kIdVsqrtps, kIdVsqrtpd);
    case kBitCount: return {kIdVpopcntb, kIdVpopcntw, kIdVpopcntd, kIdVpopcntq};
    case kLeadingZeros: return {kIdNone, kIdNone, kIdVplzcntd, kIdVplzcntq};
    case kAddProduct: return ofFloats(kIdVfmadd231ps, kIdVfmadd231pd);
    case kCompareAndSelect:
      return {kIdVpblendmb, kIdVpblendmw, kIdVpblendmd, kIdVpblendmq, kIdVblendmps, kIdVblendmpd};
    case kBitsToMask: return {kIdVpmovm2b, kIdVpmovm2w, kIdVpmovm2d, kIdVpmovm2q};
    case kMaskToBits: return {kIdVpmovb2m, kIdVpmovw2m, kIdVpmovd2m, kIdVpmovq2m};
    case kPermute: return {kIdVpermb, kIdVpermw, kIdVpermd, kIdVpermq};
    case kPermuteInHalves: return {kIdVpshufb};
    case kCompress: return {kIdVpcompressb, kIdVpcompressw, kIdVpcompressd, kIdVpcompressq};
    case kExpand: return {kIdVpexpandb, kIdVpexpandw, kIdVpexpandd, kIdVpexpandq};
    case kBroadcast: return {kIdVpbroadcastb, kIdVpbroadcastw, kIdVpbroadcastd, kIdVpbroadcastq};
    default: return {};
  }
}

Inst conversionOf(const VectorInstruction& instruction) {
  const BasicType from = instruction.operation == kWidenBytes ? kBoolean : instruction.from;
  const BasicType to = instruction.shape.lane;
  if (instruction.operation == kTruncate) {
    if (from == kFloat) return formFor(to, {{{}, {}, kIdVcvttps2dq, kIdVcvttps2qq}});
    return formFor(to, {{{}, {}, kIdVcvttpd2dq, kIdVcvttpd2qq}});
  }
  if (instruction.shape.isOfFloats()) {
    if (from == kBoolean || from == kChar) return kIdNone;
    if (to == kFloat)
      return formFor(from, {{{}, {}, kIdVcvtdq2ps, kIdVcvtqq2ps, {}, kIdVcvtpd2ps}});
    return formFor(from, {{{}, {}, kIdVcvtdq2pd, kIdVcvtqq2pd, kIdVcvtps2pd}});
  }
  switch (from) {
    case kBoolean: return formFor(to, {{{}, kIdVpmovzxbw, kIdVpmovzxbd, kIdVpmovzxbq}});
    case kChar: return formFor(to, {{{}, {}, kIdVpmovzxwd, kIdVpmovzxwq}});
    case kByte: return formFor(to, {{{}, kIdVpmovsxbw, kIdVpmovsxbd, kIdVpmovsxbq}});
    case kShort: return formFor(to, {{kIdVpmovwb, {}, kIdVpmovsxwd, kIdVpmovsxwq}});
    case kInt: return formFor(to, {{kIdVpmovdb, kIdVpmovdw, {}, kIdVpmovsxdq}});
    case kLong: return formFor(to, {kIdVpmovqb, kIdVpmovqw, kIdVpmovqd});
    default: return kIdNone;
  }
}

bool converts(VectorOperation operation) { return operation >= kConvert && operation <= kTruncate; }

Inst formOf(const VectorInstruction& instruction) {
  if (converts(instruction.operation)) return conversionOf(instruction);
  return formFor(instruction.shape.lane,
                 formsOf(instruction.operation, instruction.shape.bytes() == kAvx512Size));
}

bool narrowsIntegers(const VectorInstruction& instruction) {
  return instruction.operation == kConvert && !instruction.shape.isOfFloats() &&
         sizeShift(instruction.from) > sizeShift(instruction.shape.lane);
}

bool needsAvx512(Inst form) {
  const auto& traits = x86::InstDB::infoById(form).commonInfo();
  return traits.isEvex() && !traits.isVex();
}

// The comparisons that give a mask without a mask register.
Inst plainComparison(const VectorInstruction& instruction) {
  const auto [lane, lanes] = instruction.shape;
  if (instruction.shape.bytes() == kAvx512Size) return kIdNone;
  if (instruction.shape.isOfFloats()) return lane == kFloat ? kIdVcmpps : kIdVcmppd;
  if (instruction.condition == Condition::kEqual)
    return formFor(lane, {kIdVpcmpeqb, kIdVpcmpeqw, kIdVpcmpeqd, kIdVpcmpeqq});
  if (instruction.condition == Condition::kGreater)
    return formFor(lane, {kIdVpcmpgtb, kIdVpcmpgtw, kIdVpcmpgtd, kIdVpcmpgtq});
  return kIdNone;
}

Inst plainMaskToBits(VectorShape shape) {
  if (shape.bytes() == kAvx512Size) return kIdNone;
  return formFor(shape.lane, {{kIdVpmovmskb, {}, kIdVmovmskps, kIdVmovmskpd}});
}

// The immediate of a comparison.
uint32_t predicateOf(const VectorInstruction& instruction) {
  // In the order of Condition.
  constexpr std::array<uint8_t, 10> kOfIntegers = {0, 4, 1, 5, 6, 2, 1, 5, 6, 2};
  constexpr std::array<uint8_t, 6> kOfFloats = {0x00, 0x04, 0x11, 0x1d, 0x1e, 0x12};
  const auto position = static_cast<size_t>(instruction.condition);
  return instruction.shape.isOfFloats() ? kOfFloats.at(position) : kOfIntegers.at(position);
}

// The code of one VectorInstruction.
class Encoder {
 public:
  Encoder(MacroAssembler::Emitter& emitter, const VectorInstruction& instruction,
          Register destination, std::span<const Register> sources, bool hasAvx512)
      : emitter_(emitter),
        instruction_(instruction),
        shape_(instruction.shape),
        form_(formOf(instruction)),
        destination_(destination),
        sources_(sources),
        hasAvx512_(hasAvx512) {}

  void run() {
    const VectorOperation operation = instruction_.operation;
    if (operation <= kMultiplyLowHalves || operation == kPermuteInHalves) {
      emitter_.emit(form_, result(), source(0), source(1));
    } else if (operation <= kShiftAllRightUnsigned) {
      emitter_.emit(form_, result(), source(0), instruction_.distance);
    } else if (operation <= kLeadingZeros) {
      emitter_.emit(form_, result(), source(0));
    } else if (converts(operation)) {
      convert();
    } else {
      emitOther();
    }
  }

 private:
  x86::Vec vector(Register reg) const { return partOf(reg, shape_.bytes()); }
  x86::Vec result() const { return vector(destination_); }
  x86::Vec source(size_t which) const { return vector(sources_[which]); }

  void emitOther() {
    switch (instruction_.operation) {
      case kMoveDown: moveDown(); break;
      case kSwapHalves: emitter_.emit(kIdVpermq, result(), source(0), kHalvesSwapped); break;
      case kAddProduct: addProduct(); break;
      case kCompare: compare(); break;
      case kSelect: select(); break;
      case kCompareAndSelect:
        compareToMaskRegister();
        emitter_.k(x86::k1).emit(form_, result(), source(3), source(2));
        break;
      case kCompareToBits:
        compareToMaskRegister();
        emitter_.kmovq(gp(destination_), x86::k1);
        break;
      case kMaskToBits: maskToBits(); break;
      case kBitsToMask:
        emitter_.kmovq(x86::k1, gp(sources_[0]));
        emitter_.emit(form_, result(), x86::k1);
        break;
      case kPermute: permute(); break;
      case kCompress:
      case kExpand:
        emitter_.kmovq(x86::k1, gp(sources_[1]));
        emitter_.k(x86::k1).z().emit(form_, result(), source(0));
        break;
      case kZero: emitter_.vpxor(xmm(destination_), xmm(destination_), xmm(destination_)); break;
      case kLaneNumbers: laneNumbers(); break;
      case kBroadcast: broadcast(); break;
      default: emitter_.moveRegister(kindOf(shape_.lane), destination_, sources_[0]); break;
    }
  }

  void convert() {
    const BasicType from = instruction_.operation == kWidenBytes ? kByte : instruction_.from;
    const uint32_t sourceBytes = shape_.with(from).bytes();
    const x86::Vec wide = partOf(destination_, sourceBytes);
    const x86::Vec input = partOf(sources_[0], sourceBytes);
    if (hasAvx512_ || !narrowsIntegers(instruction_)) {
      emitter_.emit(form_, result(), input);
      return;
    }
    // Each half is narrowed within itself. Packing saturates, so the upper bits must go first.
    if (from == kLong) {
      emitter_.emit(kIdVpshufd, wide, input, kEvenParts);
    } else {
      emitter_.emit(from == kInt ? kIdVpslld : kIdVpsllw, wide, input, shape_.laneBits());
      emitter_.emit(from == kInt ? kIdVpsrld : kIdVpsrlw, wide, wide, shape_.laneBits());
      emitter_.emit(from == kInt ? kIdVpackusdw : kIdVpackuswb, wide, wide, wide);
    }
    if (sourceBytes == kAvx2Size) emitter_.emit(kIdVpermq, wide, wide, kEvenParts);
  }

  void moveDown() {
    const uint32_t distance = instruction_.distance;
    if (distance < kSseSize) {
      emitter_.vpsrldq(xmm(destination_), xmm(sources_[0]), distance);
    } else {
      emitter_.emit(distance == kAvx2Size ? kIdVextracti64x4 : kIdVextracti128,
                    partOf(destination_, distance), partOf(sources_[0], 2 * distance), 1);
    }
  }

  void addProduct() {
    if (destination_ != sources_[0] && std::ranges::count(sources_, destination_) != 0) {
      emitter_.emit(shape_.lane == kFloat ? kIdVfmadd213ps : kIdVfmadd213pd, result(),
                    source(destination_ == sources_[1] ? 2 : 1), source(0));
      return;
    }
    if (destination_ != sources_[0]) emitter_.emit(kIdVmovaps, result(), source(0));
    emitter_.emit(form_, result(), source(1), source(2));
  }

  void compareToMaskRegister() {
    constexpr Forms kSigned = {kIdVpcmpb, kIdVpcmpw, kIdVpcmpd, kIdVpcmpq, kIdVcmpps, kIdVcmppd};
    constexpr Forms kUnsigned = {kIdVpcmpub, kIdVpcmpuw, kIdVpcmpud, kIdVpcmpuq};
    const bool isUnsigned = instruction_.condition >= Condition::kBelow;
    emitter_.emit(formFor(shape_.lane, isUnsigned ? kUnsigned : kSigned), x86::k1, source(0),
                  source(1), predicateOf(instruction_));
  }

  void compare() {
    const Inst plain = plainComparison(instruction_);
    if (plain == kIdNone) {
      compareToMaskRegister();
      emitter_.emit(formOf({kBitsToMask, shape_.integral()}), result(), x86::k1);
    } else if (shape_.isOfFloats()) {
      emitter_.emit(plain, result(), source(0), source(1), predicateOf(instruction_));
    } else {
      emitter_.emit(plain, result(), source(0), source(1));
    }
  }

  // vpternlogd overwrites its first operand, and its immediate is a table of truth.
  void select() {
    if (!hasAvx512_) {
      emitter_.emit(kIdVpblendvb, result(), source(2), source(1), source(0));
    } else if (destination_ == sources_[1]) {
      emitter_.emit(kIdVpternlogd, result(), source(0), source(2), 0xe2);
    } else if (destination_ == sources_[2]) {
      emitter_.emit(kIdVpternlogd, result(), source(0), source(1), 0xb8);
    } else {
      if (destination_ != sources_[0]) emitter_.emit(kIdVmovaps, result(), source(0));
      emitter_.emit(kIdVpternlogd, result(), source(1), source(2), 0xca);
    }
  }

  void maskToBits() {
    if (const Inst plain = plainMaskToBits(shape_); plain != kIdNone) {
      emitter_.emit(plain, gp(destination_, Kind::kInt), source(0));
    } else {
      emitter_.emit(form_, x86::k1, source(0));
      emitter_.kmovq(gp(destination_), x86::k1);
    }
  }

  // Ints and longs have no form of 16 bytes.
  void permute() {
    const uint32_t bytes = std::max(shape_.bytes(), sizeShift(shape_.lane) >= 2 ? kAvx2Size : 0);
    emitter_.emit(form_, partOf(destination_, bytes), partOf(sources_[1], bytes),
                  partOf(sources_[0], bytes));
  }

  void laneNumbers() {
    std::array<uint64_t, kAvx512Size / sizeof(uint64_t)> words{};
    for (size_t i = 0; i < words.size(); ++i)
      words[i] = 0x0706'0504'0302'0100 + i * 0x0808'0808'0808'0808;
    const uint32_t bytes = result().size();
    emitter_.emit(kIdVmovups, result(), MacroAssembler::Emitter::pooled(bytes));
    CodeBuffer& buffer = emitter_.buffer;
    buffer.setDistance(FieldForm::kDistance32, buffer.offset() - 4,
                       buffer.constants(std::span(words).first(bytes / sizeof(uint64_t))));
  }

  void broadcast() {
    const Register scalar = isFloat(sources_[0]) ? sources_[0] : destination_;
    emitter_.moveRegister(Kind::kLong, scalar, sources_[0]);
    emitter_.emit(form_, result(), xmm(scalar));
  }

  MacroAssembler::Emitter& emitter_;
  const VectorInstruction& instruction_;
  const VectorShape shape_;
  const Inst form_;
  const Register destination_;
  const std::span<const Register> sources_;
  const bool hasAvx512_;
};

Inst moveOf(uint32_t bytes) {
  if (bytes == 4) return kIdVmovd;
  return bytes == 8 ? kIdVmovq : kIdVmovups;
}

Inst maskedMoveOf(VectorShape shape, bool hasAvx512) {
  const BasicType lane = shape.integral().lane;
  if (hasAvx512) return formFor(lane, {kIdVmovdqu8, kIdVmovdqu16, kIdVmovdqu32, kIdVmovdqu64});
  return formFor(lane, {{{}, {}, kIdVpmaskmovd, kIdVpmaskmovq}});
}

}  // namespace

uint32_t VectorAssembler::size() {
  // Routines that are compiled for wide vectors also use the bit instructions.
  static const bool hasAvx2 = CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA) &&
                              CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2) &&
                              CPU_FEATURE_ACTIVE(LZCNT);
  static const bool hasAvx512 =
      CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512VL) && CPU_FEATURE_ACTIVE(AVX512BW) &&
      CPU_FEATURE_ACTIVE(AVX512DQ) && CPU_FEATURE_ACTIVE(AVX512CD) &&
      CPU_FEATURE_ACTIVE(AVX512_VBMI) && CPU_FEATURE_ACTIVE(AVX512_VBMI2) &&
      CPU_FEATURE_ACTIVE(AVX512_BITALG) && CPU_FEATURE_ACTIVE(AVX512_VPOPCNTDQ);
  if (!hasAvx2 || assemblerSwitches.baselineCpu || sizeLimit < kAvx2Size) return 0;
  return hasAvx512 && sizeLimit >= kAvx512Size ? kAvx512Size : kAvx2Size;
}

bool VectorAssembler::has(const VectorInstruction& instruction, uint32_t registerSize) {
  const VectorShape shape = instruction.shape;
  const bool hasAvx512 = registerSize == kAvx512Size;
  if (shape.bytes() > registerSize) return false;
  switch (instruction.operation) {
    case kSelect:
    case kMoveDown:
    case kZero:
    case kFirstLane: return true;
    case kLaneNumbers: return shape.lane == kByte;
    case kSwapHalves: return shape.bytes() == kAvx2Size;
    case kCompare: return hasAvx512 || plainComparison(instruction) != kIdNone;
    case kCompareToBits: return hasAvx512;
    case kMaskToBits:
      return !shape.isOfFloats() && (hasAvx512 || plainMaskToBits(shape) != kIdNone);
    case kPermute: return hasAvx512 ? !shape.isOfFloats() : shape.lane == kInt;
    case kConvert:
    case kTruncate:
      if (shape.with(instruction.from).bytes() > registerSize) return false;
      break;
    default: break;
  }
  const Inst form = formOf(instruction);
  if (form == kIdNone) return false;
  if (narrowsIntegers(instruction))
    return hasAvx512 || sizeShift(instruction.from) == sizeShift(shape.lane) + 1;
  return hasAvx512 || !needsAvx512(form);
}

bool VectorAssembler::hasMaskedAccess(VectorShape shape, uint32_t registerSize) {
  if (shape.bytes() > registerSize) return false;
  return registerSize == kAvx512Size ||
         (shape.bytes() >= kSseSize && maskedMoveOf(shape, false) != kIdNone);
}

void VectorAssembler::emit(const VectorInstruction& instruction, Register destination,
                           std::span<const Register> sources) {
  assert(has(instruction, size_));
  Encoder(emitter_, instruction, destination, sources, size_ == kAvx512Size).run();
}

void VectorAssembler::move(Register destination, Register source, uint32_t bytes) {
  emitter_.emit(kIdVmovaps, partOf(destination, bytes), partOf(source, bytes));
}

void VectorAssembler::load(Register destination, Address address, uint32_t bytes) {
  const Inst narrow = bytes == 1 ? kIdVpbroadcastb : kIdVpbroadcastw;
  emitter_.emit(bytes < 4 ? narrow : moveOf(bytes), partOf(destination, bytes),
                memory(address, bytes));
}

void VectorAssembler::store(Address address, Register source, uint32_t bytes) {
  if (bytes < 4) {
    emitter_.emit(bytes == 1 ? kIdVpextrb : kIdVpextrw, memory(address, bytes), xmm(source), 0);
  } else {
    emitter_.emit(moveOf(bytes), memory(address, bytes), partOf(source, bytes));
  }
}

void VectorAssembler::loadMasked(VectorShape shape, Register destination, Address address,
                                 Register mask) {
  const x86::Vec result = partOf(destination, shape.bytes());
  const x86::Mem place = memory(address, result.size());
  if (size_ == kAvx512Size) {
    emitter_.kmovq(x86::k1, gp(mask));
    emitter_.k(x86::k1).z().emit(maskedMoveOf(shape, true), result, place);
  } else {
    emitter_.emit(maskedMoveOf(shape, false), result, partOf(mask, shape.bytes()), place);
  }
}

void VectorAssembler::storeMasked(VectorShape shape, Address address, Register source,
                                  Register mask) {
  const x86::Vec value = partOf(source, shape.bytes());
  const x86::Mem place = memory(address, value.size());
  if (size_ == kAvx512Size) {
    emitter_.kmovq(x86::k1, gp(mask));
    emitter_.k(x86::k1).emit(maskedMoveOf(shape, true), place, value);
  } else {
    emitter_.emit(maskedMoveOf(shape, false), place, partOf(mask, shape.bytes()), value);
  }
}

// The SSE instructions of C code would otherwise wait for the upper halves.
void VectorAssembler::finish() { emitter_.vzeroupper(); }

void VectorAssembler::multiplyAdd(Kind kind, Register destination, Register left, Register right,
                                  Register addend) {
  const bool isDouble = kind == Kind::kDouble;
  if (destination == addend) {
    emitter_.emit(isDouble ? kIdVfmadd231sd : kIdVfmadd231ss, xmm(addend), xmm(left), xmm(right));
    return;
  }
  if (destination == right) std::swap(left, right);
  emitter_.moveRegister(kind, destination, left);
  emitter_.emit(isDouble ? kIdVfmadd213sd : kIdVfmadd213ss, xmm(destination), xmm(right),
                xmm(addend));
}

uint32_t VectorAssembler::longestShortCopy() { return size() == kAvx512Size ? kAvx2Size : 0; }

// SSE code cannot name ymm31, so its use slows none down.
void VectorAssembler::copyShort(Address to, Address from, Register count, uint32_t shift) {
  constexpr std::array kMoves = {kIdVmovdqu8, kIdVmovdqu16, kIdVmovdqu32, kIdVmovdqu64};
  const x86::Gp mask = gp(kScratch, Kind::kInt);
  emitter_.mov(mask, -1);
  emitter_.bzhi(mask, mask, gp(count, Kind::kInt));
  emitter_.kmovd(x86::k1, mask);
  emitter_.k(x86::k1).z().emit(kMoves[shift], x86::ymm31, memory(from, kAvx2Size));
  emitter_.k(x86::k1).emit(kMoves[shift], memory(to, kAvx2Size), x86::ymm31);
}

}  // namespace breve::jit
