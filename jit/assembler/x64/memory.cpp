// Moves, loads, stores and atomics on x86-64, where every load acquires and every store releases.
#include <algorithm>
#include <utility>

#include "jit/assembler/x64/emitter.h"
#include "vm/model/object.h"

namespace breve::jit {
namespace {

using Emitter = MacroAssembler::Emitter;

constexpr FloatInstruction kScalarMove = {Inst::kIdMovss, Inst::kIdMovsd, Inst::kIdVmovss,
                                          Inst::kIdVmovsd};
constexpr FloatInstruction kBitMove = {Inst::kIdMovd, Inst::kIdMovq, Inst::kIdVmovd,
                                       Inst::kIdVmovq};

// In the red zone, and a cache line away from what the frame has just written.
constexpr int32_t kFenceOffset = -64;

x86::Mem placeOf(BasicType type, Address address) { return memory(address, 1U << sizeShift(type)); }

// Parts an address from its symbol, for an instruction that then notes the field.
Operand takeSymbol(Address& address) {
  return {address.offset, std::exchange(address.symbol, Symbol::kNone)};
}

x86::Gp partOf(BasicType type, Register reg) {
  if (sizeShift(type) == 0) return gp(reg).r8();
  if (sizeShift(type) == 1) return gp(reg).r16();
  return gp(reg, storedKind(type));
}

void copyStoredForm(Emitter& emitter, BasicType type, Register destination, Operand value) {
  if (!value.isRegister()) {
    emitter.moveConstant(storedKind(type), destination, storedConstant(type, value.value()));
  } else if (type != BasicType::kReference) {
    emitter.moveRegister(storedKind(type), destination, value.reg());
  } else if (emitter.hasLevel3) {
    emitter.rorx(gp(destination), gp(value.reg()), referenceShift);
  } else {
    emitter.mov(gp(destination), gp(value.reg()));
    emitter.shr(gp(destination), referenceShift);
  }
}

// The value's own register if it will serve, and otherwise `scratch`.
Register storedForm(Emitter& emitter, BasicType type, Operand value, Register scratch) {
  if (value.isRegister() && type != BasicType::kReference) return value.reg();
  copyStoredForm(emitter, type, scratch, value);
  return scratch;
}

// Sets the zero flag if it stored.
void emitCompareAndSwap(Emitter& emitter, BasicType type, Address address, Register expected,
                        Register value) {
  copyStoredForm(emitter, type, kScratch, expected);
  const Register stored = storedForm(emitter, type, value, kSecondScratch);
  emitter.lock().cmpxchg(placeOf(type, address), partOf(type, stored));
}

}  // namespace

void Emitter::moveSymbol(Kind kind, Register destination, Operand symbolic) {
  const uint32_t size = bitsIn(kind) / 8;
  const int64_t tooLargeToShorten = isWide(kind) ? INT64_MAX : INT32_MAX;
  mov(gp(destination, kind), tooLargeToShorten);
  buffer.setConstant(isWide(kind) ? FieldForm::kAddress64 : FieldForm::kAddress32,
                     buffer.offset() - size, symbolic);
}

void Emitter::moveNumber(Kind kind, Register destination, int64_t value) {
  const uint64_t bits = unsignedValue(kind, value);
  if (isFloat(destination)) {
    if (bits == 0) {
      const x86::Xmm cleared = xmm(destination);
      hasLevel3 ? vxorps(cleared, cleared, cleared) : xorps(cleared, cleared);
    } else {
      emit(select(kScalarMove, Kind::kDouble), xmm(destination), pooled(sizeof(bits)));
      referToConstant(bits);
    }
  } else if (bits == 0) {
    xor_(gp(destination, Kind::kInt), gp(destination, Kind::kInt));
  } else {
    mov(gp(destination, bits <= UINT32_MAX ? Kind::kInt : Kind::kLong), bits);
  }
}

void Emitter::moveRegister(Kind kind, Register destination, Register source) {
  if (destination == source) return;
  if (!isFloat(destination) && !isFloat(source)) {
    mov(gp(destination, kind), gp(source, kind));
  } else if (!isFloat(destination)) {
    emit(select(kBitMove, kind), gp(destination, kind), xmm(source));
  } else if (!isFloat(source)) {
    emit(select(kBitMove, kind), xmm(destination), gp(source, kind));
  } else {
    emit(hasLevel3 ? Inst::kIdVmovaps : Inst::kIdMovaps, xmm(destination), xmm(source));
  }
}

void MacroAssembler::loadAddress(Register destination, Address address) {
  const Operand offset = takeSymbol(address);
  if (address.index == Register::kNone && address.base == Register::kNone) {
    move(Kind::kLong, destination, offset);
  } else if (address.index == Register::kNone && address.offset == 0) {
    move(Kind::kLong, destination, address.base);
  } else {
    emitter_.lea(gp(destination), memory(address, 0));
    emitter_.noteField(offset);
  }
}

void MacroAssembler::load(BasicType type, Register destination, Address address,
                          Ordering /*ordering*/) {
  const Operand offset = takeSymbol(address);
  const x86::Mem place = placeOf(type, address);
  if (isFloat(destination)) {
    emitter_.emit(emitter_.select(kScalarMove, storedKind(type)), xmm(destination), place);
    emitter_.noteField(offset);
    return;
  }
  const x86::Gp result = gp(destination, storedKind(type));
  switch (type) {
    case BasicType::kBoolean:
    case BasicType::kChar: emitter_.movzx(result, place); break;
    case BasicType::kByte:
    case BasicType::kShort: emitter_.movsx(result, place); break;
    default: emitter_.mov(result, place);
  }
  emitter_.noteField(offset);
  if (type == BasicType::kReference) emitter_.shl(gp(destination), referenceShift);
}

void MacroAssembler::store(BasicType type, Address address, Operand value, Ordering ordering) {
  const Operand offset = takeSymbol(address);
  const x86::Mem place = placeOf(type, address);
  if (value.symbol() != Symbol::kNone &&
      (type == BasicType::kReference || ordering == Ordering::kVolatile))
    value = emitter_.inRegister(Kind::kLong, value);
  const int64_t immediate = storedConstant(type, value.valueInThisRun());
  uint32_t immediateSize = 0;
  if (ordering == Ordering::kVolatile) {
    copyStoredForm(emitter_, type, kScratch, value);
    emitter_.xchg(place, partOf(type, kScratch));
  } else if (!value.isRegister() && fitsSigned(immediate, 32)) {
    emitter_.mov(place, immediate);
    immediateSize = std::min(1U << sizeShift(type), 4U);
  } else if (value.isRegister() && isFloat(value.reg())) {
    emitter_.emit(emitter_.select(kScalarMove, storedKind(type)), place, xmm(value.reg()));
  } else {
    emitter_.mov(place, partOf(type, storedForm(emitter_, type, value, kScratch)));
  }
  emitter_.noteField(offset, immediateSize);
  emitter_.noteField(value);
}

void MacroAssembler::dirtyCard(Address address, Operand table) {
  loadAddress(kScratch, address);
  emitter_.shr(gp(kScratch), kCardShift);
  Address card = Address::from(table);
  card.base = kScratch;
  Address tested = card;
  const Operand offset = takeSymbol(tested);
  emitter_.cmp(placeOf(BasicType::kByte, tested), kDirtyCard);
  emitter_.noteField(offset, 1);
  const Label isDirty = newLabel();
  emitter_.jumpIf(x86::CondCode::kE, isDirty, Reach::kShort);
  store(BasicType::kByte, card, kDirtyCard);
  bind(isDirty);
}

void MacroAssembler::addToMemory(Kind kind, Address address, int32_t amount) {
  const x86::Mem place = memory(address, kind);
  if (amount == 1 || amount == -1) {
    emitter_.emit(amount == 1 ? Inst::kIdInc : Inst::kIdDec, place);
  } else {
    emitter_.add(place, amount);
  }
}

void MacroAssembler::compareAndSwap(BasicType type, Address address, Register expected,
                                    Register value, Label ifDifferent) {
  emitCompareAndSwap(emitter_, type, address, expected, value);
  emitter_.jumpIf(x86::CondCode::kNE, ifDifferent, Reach::kAny);
}

void MacroAssembler::compareAndSet(BasicType type, Register destination, Address address,
                                   Register expected, Register value) {
  emitCompareAndSwap(emitter_, type, address, expected, value);
  emitter_.sete(x86::al);
  emitter_.movzx(gp(destination, Kind::kInt), x86::al);
}

void MacroAssembler::exchange(BasicType type, Register destination, Address address,
                              Register value) {
  copyStoredForm(emitter_, type, kScratch, value);
  emitter_.xchg(placeOf(type, address), partOf(type, kScratch));
  move(storedKind(type), destination, kScratch);
  if (type == BasicType::kReference) emitter_.shl(gp(destination), referenceShift);
}

void MacroAssembler::fetchAndAdd(BasicType type, Register destination, Address address,
                                 Register amount) {
  move(storedKind(type), kScratch, amount);
  emitter_.lock().xadd(placeOf(type, address), partOf(type, kScratch));
  move(storedKind(type), destination, kScratch);
}

void MacroAssembler::fence(Fence fence) {
  if (fence == Fence::kSpinWait) emitter_.pause();
  if (fence != Fence::kFull) return;
  emitter_.lock().add(memory({kStackPointer, kFenceOffset}, Kind::kInt), 0);
}

}  // namespace breve::jit
