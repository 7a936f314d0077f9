// Moves, loads, stores and atomics on AArch64. docs/aarch64.md says why these orderings suffice.
#include <bit>

#include "jit/assembler/a64/emitter.h"
#include "vm/model/object.h"

namespace breve::jit {
namespace {

using Emitter = MacroAssembler::Emitter;

constexpr uint32_t kLoadLiteralDouble = 0x5c00'0000;
constexpr uint32_t kLowTwelveBits = 0xfff;

// By the log2 of the size. Debian's asmjit gets Assembler::stlr wrong, but not Inst::kIdStlr.
using BySize = std::array<Inst, 4>;
constexpr BySize kLoad = {Inst::kIdLdrb, Inst::kIdLdrh, Inst::kIdLdr, Inst::kIdLdr};
constexpr BySize kLoadSigned = {Inst::kIdLdrsb, Inst::kIdLdrsh};
constexpr BySize kLoadAcquire = {Inst::kIdLdarb, Inst::kIdLdarh, Inst::kIdLdar, Inst::kIdLdar};
constexpr BySize kStore = {Inst::kIdStrb, Inst::kIdStrh, Inst::kIdStr, Inst::kIdStr};
constexpr BySize kStoreRelease = {Inst::kIdStlrb, Inst::kIdStlrh, Inst::kIdStlr, Inst::kIdStlr};

// An offset is either unsigned and scaled by the size, or small.
bool fitsOffset(const Emitter& emitter, int64_t offset, uint32_t sizeShift) {
  if (emitter.farForms) return offset == 0;
  return fitsSigned(offset, 9) ||
         (offset % (1 << sizeShift) == 0 && fitsUnsigned(offset >> sizeShift, 12));
}

// Offsets reach much further up than down, so a deep slot is addressed from the stack pointer.
Address fromNearerEnd(const Emitter& emitter, Address address) {
  if (address.base == kFramePointer && address.offset < 0 && !fitsSigned(address.offset, 9) &&
      emitter.frameSize) {
    address.base = kStackPointer;
    address.offset += static_cast<int32_t>(*emitter.frameSize);
  }
  return address;
}

// Of the scratch registers, this and the next two use only kAddressScratch.
void computeAddress(Emitter& emitter, Register destination, Address address) {
  auto [base, offset, index, shift, symbol] = address;
  assert(symbol == Symbol::kNone || base == Register::kNone);
  if (index == Register::kNone) {
    if (base == Register::kNone)
      return emitter.moveConstant(Kind::kLong, destination, {offset, symbol});
    return emitter.addConstant(Kind::kLong, destination, base, offset, kAddressScratch);
  }
  if (base == Register::kNone || offset != 0) {
    computeAddress(emitter, kAddressScratch, {.base = base, .offset = offset, .symbol = symbol});
    base = kAddressScratch;
  }
  emitter.add(gp(destination), gp(base), gp(index), a64::lsl(shift));
}

Register addressInRegister(Emitter& emitter, Address address) {
  if (address.base != Register::kNone && address.index == Register::kNone && address.offset == 0) {
    return address.base;
  }
  computeAddress(emitter, kAddressScratch, address);
  return kAddressScratch;
}

a64::Mem placeOf(Emitter& emitter, BasicType type, Address address) {
  const auto [base, offset, index, shift, symbol] = fromNearerEnd(emitter, address);
  const uint32_t size = sizeShift(type);
  const a64::Gp scratch = gp(kAddressScratch);
  if (base == Register::kNone) {
    const auto low = static_cast<int32_t>(offset & kLowTwelveBits);
    if (index == Register::kNone && symbol == Symbol::kNone && offset > 0 &&
        fitsOffset(emitter, low, size)) {
      emitter.loadPage(kAddressScratch, offset);
      return a64::ptr(scratch, low);
    }
  } else if (index == Register::kNone) {
    if (fitsOffset(emitter, offset, size)) return a64::ptr(gp(base), offset);
    emitter.moveConstant(Kind::kLong, kAddressScratch, offset);
    return a64::ptr(gp(base), scratch);
  } else if (offset == 0 && (shift == 0 || shift == size)) {
    return a64::ptr(gp(base), gp(index), a64::lsl(shift));
  } else if (fitsOffset(emitter, offset, size)) {
    computeAddress(emitter, kAddressScratch, {base, 0, index, shift});
    return a64::ptr(scratch, offset);
  }
  return a64::ptr(gp(addressInRegister(emitter, address)));
}

// Ordered and atomic instructions take no offset.
a64::Mem barePlaceOf(Emitter& emitter, Address address) {
  return a64::ptr(gp(addressInRegister(emitter, address)));
}

// The general register that holds the value's form in memory: its own, or else `scratch`.
a64::Gp storedForm(Emitter& emitter, BasicType type, Operand value, Register scratch) {
  const Kind kind = storedKind(type);
  if (value.symbol() != Symbol::kNone) {
    emitter.moveConstant(Kind::kLong, scratch, value);
    value = scratch;
  }
  if (!value.isRegister()) {
    if (value.value() == 0) return zeroRegister(kind);
    emitter.moveConstant(kind, scratch, storedConstant(type, value.value()));
  } else if (type == BasicType::kReference) {
    emitter.lsr(gp(scratch), gp(value.reg()), referenceShift);
  } else if (isFloat(value.reg())) {
    emitter.moveRegister(kind, scratch, value.reg());
  } else {
    return gp(value.reg(), kind);
  }
  return gp(scratch, kind);
}

void fromStoredForm(Emitter& emitter, BasicType type, Register destination, Register stored) {
  if (type == BasicType::kReference) {
    emitter.lsl(gp(destination), gp(stored), referenceShift);
  } else {
    emitter.moveRegister(storedKind(type), destination, stored);
  }
}

// Without LSE: loads into `old`, and stores what `update` returns, until no other core interferes.
// `update` may branch out. The flags that it sets survive.
template <typename Update>
void emitExclusiveLoop(Emitter& emitter, Kind kind, const a64::Mem& place, Register old,
                       Update update) {
  const Label retry = emitter.buffer.newLabel();
  emitter.buffer.bind(retry, emitter.buffer.offset());
  emitter.ldaxr(gp(old, kind), place);
  const a64::Gp value = update();
  // The status is always 32 bits, but asmjit wants it named as wide as the value.
  emitter.stlxr(gp(kValueScratch, kind), value, place);
  emitter.jumpIfZero(false, Kind::kInt, kValueScratch, retry);
}

// Sets the zero flag if it stored.
void emitCompareAndSwap(Emitter& emitter, BasicType type, Address address, Register expected,
                        Register value) {
  const Kind kind = storedKind(type);
  const a64::Mem place = barePlaceOf(emitter, address);
  const a64::Gp wanted = storedForm(emitter, type, expected, kScratch);
  const a64::Gp replacement = storedForm(emitter, type, value, kSecondScratch);
  const a64::Gp found = gp(kValueScratch, kind);
  if (emitter.hasAtomics) {
    emitter.mov(found, wanted);
    emitter.casal(found, replacement, place);
    emitter.cmp(found, wanted);
    return;
  }
  const Label done = emitter.buffer.newLabel();
  emitExclusiveLoop(emitter, kind, place, kValueScratch, [&] {
    emitter.cmp(found, wanted);
    emitter.jumpIf(CondCode::kNE, done);
    return replacement;
  });
  emitter.buffer.bind(done, emitter.buffer.offset());
}

void moveFloatConstant(Emitter& emitter, Kind kind, Register destination, uint64_t bits) {
  const auto low = static_cast<uint32_t>(bits);
  if (bits == 0) {
    emitter.fmov(scalar(destination, kind), zeroRegister(kind));
  } else if (isWide(kind) ? a64::Utils::isFP64Imm8(bits) : a64::Utils::isFP32Imm8(low)) {
    const double value = isWide(kind) ? std::bit_cast<double>(bits) : std::bit_cast<float>(low);
    emitter.fmov(scalar(destination, kind), asmjit::Imm(value));
  } else if (emitter.longBranches) {
    emitter.moveConstant(kind, kAddressScratch, static_cast<int64_t>(bits));
    emitter.moveRegister(kind, destination, kAddressScratch);
  } else {
    emitter.emitWithDistance(kLoadLiteralDouble | scalar(destination, kind).id(),
                             FieldForm::kDistance19, emitter.buffer.constant(bits));
  }
}

}  // namespace

void Emitter::moveNumber(Kind kind, Register destination, int64_t value) {
  const uint64_t bits = unsignedValue(kind, value);
  if (isFloat(destination)) return moveFloatConstant(*this, kind, destination, bits);
  mov(gp(destination, bits <= UINT32_MAX ? Kind::kInt : Kind::kLong), bits);
}

void Emitter::moveRegister(Kind kind, Register destination, Register source) {
  if (destination == source) return;
  const auto named = [&](Register reg) -> asmjit::Operand {
    if (isFloat(reg)) return scalar(reg, kind);
    return gp(reg, kind);
  };
  emit(isFloat(destination) || isFloat(source) ? Inst::kIdFmov_v : Inst::kIdMov, named(destination),
       named(source));
}

void MacroAssembler::loadAddress(Register destination, Address address) {
  computeAddress(emitter_, destination, address);
}

void MacroAssembler::load(BasicType type, Register destination, Address address,
                          Ordering ordering) {
  const Kind kind = storedKind(type);
  const bool isSigned = type == BasicType::kByte || type == BasicType::kShort;
  const Register loaded = isFloat(destination) ? kValueScratch : destination;
  if (ordering != Ordering::kPlain) {
    emitter_.emit(kLoadAcquire[sizeShift(type)], gp(loaded, kind), barePlaceOf(emitter_, address));
    if (isSigned) narrow(type, loaded, loaded);
  } else if (isFloat(destination)) {
    emitter_.ldr(scalar(destination, kind), placeOf(emitter_, type, address));
    return;
  } else {
    emitter_.emit((isSigned ? kLoadSigned : kLoad)[sizeShift(type)], gp(loaded, kind),
                  placeOf(emitter_, type, address));
  }
  fromStoredForm(emitter_, type, destination, loaded);
}

void MacroAssembler::store(BasicType type, Address address, Operand value, Ordering ordering) {
  if (ordering == Ordering::kPlain && value.isRegister() && isFloat(value.reg())) {
    emitter_.str(scalar(value.reg(), storedKind(type)), placeOf(emitter_, type, address));
    return;
  }
  const a64::Gp stored = storedForm(emitter_, type, value, kValueScratch);
  if (ordering == Ordering::kPlain) {
    emitter_.emit(kStore[sizeShift(type)], stored, placeOf(emitter_, type, address));
  } else {
    emitter_.emit(kStoreRelease[sizeShift(type)], stored, barePlaceOf(emitter_, address));
  }
}

void MacroAssembler::dirtyCard(Address address, Operand table) {
  assert((table.valueInThisRun() & kLowTwelveBits) == 0);
  emitter_.lsr(gp(kScratch), gp(addressInRegister(emitter_, address)), kCardShift);
  emitter_.loadPage(kSecondScratch, table);
  const Address card{kSecondScratch, 0, kScratch};
  const Label isDirty = newLabel();
  load(BasicType::kBoolean, kValueScratch, card);
  emitter_.jumpIfZero(false, Kind::kInt, kValueScratch, isDirty);
  store(BasicType::kByte, card, kDirtyCard);
  bind(isDirty);
}

void MacroAssembler::addToMemory(Kind kind, Address address, int32_t amount) {
  const a64::Mem place =
      placeOf(emitter_, isWide(kind) ? BasicType::kLong : BasicType::kInt, address);
  emitter_.ldr(gp(kValueScratch, kind), place);
  emitter_.addConstant(kind, kValueScratch, kValueScratch, amount, kSecondScratch);
  emitter_.str(gp(kValueScratch, kind), place);
}

void MacroAssembler::compareAndSwap(BasicType type, Address address, Register expected,
                                    Register value, Label ifDifferent) {
  emitCompareAndSwap(emitter_, type, address, expected, value);
  emitter_.jumpIf(CondCode::kNE, ifDifferent);
}

void MacroAssembler::compareAndSet(BasicType type, Register destination, Address address,
                                   Register expected, Register value) {
  emitCompareAndSwap(emitter_, type, address, expected, value);
  emitter_.emit(Inst::kIdCset, gp(destination, Kind::kInt), CondCode::kEQ);
}

void MacroAssembler::exchange(BasicType type, Register destination, Address address,
                              Register value) {
  const Kind kind = storedKind(type);
  const a64::Mem place = barePlaceOf(emitter_, address);
  const a64::Gp stored = storedForm(emitter_, type, value, kSecondScratch);
  if (emitter_.hasAtomics) {
    emitter_.swpal(stored, gp(kScratch, kind), place);
  } else {
    emitExclusiveLoop(emitter_, kind, place, kScratch, [&] { return stored; });
  }
  fromStoredForm(emitter_, type, destination, kScratch);
}

void MacroAssembler::fetchAndAdd(BasicType type, Register destination, Address address,
                                 Register amount) {
  const Kind kind = storedKind(type);
  const a64::Mem place = barePlaceOf(emitter_, address);
  if (emitter_.hasAtomics) {
    emitter_.ldaddal(gp(amount, kind), gp(destination, kind), place);
    return;
  }
  emitExclusiveLoop(emitter_, kind, place, kScratch, [&] {
    binary(BinaryOperation::kAdd, kind, kSecondScratch, kScratch, amount);
    return gp(kSecondScratch, kind);
  });
  move(kind, destination, kScratch);
}

void MacroAssembler::fence(Fence fence) {
  if (fence == Fence::kSpinWait) {
    emitter_.emit(Inst::kIdYield);
    return;
  }
  namespace domain = a64::Predicate::DB;
  static constexpr std::array kBarriers = {domain::kISHST, domain::kISHLD, domain::kISH,
                                           domain::kISH};
  emitter_.emit(Inst::kIdDmb, kBarriers[static_cast<size_t>(fence)]);
}

}  // namespace breve::jit
