#include "jit/lowering/objects.h"

#include "jit/code/runtime_calls.h"
#include "vm/threads/lock_bias.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;
using enum Condition;

// Longer arrays rarely fit in a buffer, and their size cannot overflow below this.
constexpr int32_t kLongestInlineArray = 1 << 16;

constexpr size_t kTop = offsetof(ThreadState, allocationTop);
constexpr size_t kLockTop = offsetof(ThreadState, lockTop);

Operand operandOf(CodeBuilder& code, ClassOperand type) {
  return type.known != nullptr ? code.constant(*type.known) : type.reg;
}

// `size` may be `end`.
void takeMemory(CodeBuilder& code, Register result, Operand size, Register end, Label slow) {
  code.load(BasicType::kLong, result, threadField(kTop));
  code.binary(kAdd, Kind::kLong, end, result, size);
  code.branch(kBelow, Kind::kLong, threadField(offsetof(ThreadState, allocationEnd)), end, slow);
  code.store(BasicType::kLong, threadField(kTop), end);
}

bool hasNoSubtypes(const Class& type) {
  return type.isArray() ? hasNoSubtypes(*type.component)
                        : type.isPrimitive() || type.flags.isFinal();
}

Address displayEntry(Register type, uint32_t depth) {
  return Address::at(type, offsetof(Class, display) + depth * sizeof(Near<Class>));
}

// For a class that neither the display nor the interface table can answer for.
void askRuntime(CodeBuilder& code, Register type, Operand wanted, Label fails) {
  code.callRuntime(runtimeCalls().isSubtype, {type, wanted}, type);
  code.branch(kEqual, Kind::kInt, type, 0, fails);
}

void checkAgainstRegister(CodeBuilder& code, Register wanted, ProbeRegisters registers,
                          Label fails) {
  const Register type = registers.type;
  const Register depth = registers.temporary;
  const Label holds = code.newLabel();
  const Label beyondDisplay = code.defer("type check beyond the display", [=, &code] {
    const Label notInterface = code.newLabel();
    code.load(BasicType::kChar, depth, Address::at(wanted, offsetof(Class, flags)));
    code.branch(kNoBitsShared, Kind::kInt, depth, AccessFlags::kInterface, notInterface);
    emitFindInterface(code, registers, {.reg = wanted}, fails);
    code.jump(holds);
    code.bind(notInterface);
    askRuntime(code, type, wanted, fails);
    code.jump(holds);
  });
  code.load(BasicType::kInt, depth, Address::at(wanted, offsetof(Class, depth)));
  code.branch(kNotEqual, Kind::kInt, Address{type, offsetof(Class, display), depth, 2}, wanted,
              beyondDisplay);
  code.bind(holds);
}

}  // namespace

void emitNewInstance(CodeBuilder& code, Register result, ClassOperand type, Register temporary,
                     Label slow) {
  code.comment("allocate");
  Operand size = temporary;
  if (type.known != nullptr) {
    size = type.known->instanceSize;
  } else {
    code.load(BasicType::kInt, temporary, Address::at(type.reg, offsetof(Class, instanceSize)));
  }
  takeMemory(code, result, size, temporary, slow);
  code.store(BasicType::kInt, classWordOf(result), operandOf(code, type));
  code.fence(Fence::kStoreStore);
}

void emitNewArray(CodeBuilder& code, Register result, ClassOperand type, uint32_t elementShift,
                  Operand length, Register temporary, Label slow) {
  code.comment("allocate");
  const auto padding = static_cast<int32_t>(objectAlignment() - 1);
  const auto fixedPart = static_cast<int32_t>(kArrayBaseOffset) + padding;
  Operand size = temporary;
  if (length.isRegister()) {
    code.branch(kAbove, Kind::kInt, length.reg(), kLongestInlineArray, slow);
    code.loadAddress(
        temporary, {Register::kNone, fixedPart, length.reg(), static_cast<uint8_t>(elementShift)});
    code.binary(kAnd, Kind::kLong, temporary, temporary, ~padding);
  } else if (length.value() >= 0 && length.value() <= kLongestInlineArray) {
    size = (fixedPart + (length.value() << elementShift)) & ~padding;
  } else {
    code.jump(slow);
    return;
  }
  takeMemory(code, result, size, temporary, slow);
  code.store(BasicType::kInt, classWordOf(result), operandOf(code, type));
  code.store(BasicType::kInt, lengthOf(result), length);
  code.fence(Fence::kStoreStore);
}

void emitFindInterface(CodeBuilder& code, ProbeRegisters registers, ClassOperand interface,
                       Label absent) {
  const auto [type, entry, index] = registers;
  const Operand wanted = operandOf(code, interface);
  const auto probe = [=, &code](Label collided) {
    code.load(BasicType::kInt, entry, Address::at(type, offsetof(Class, interfaceMask)));
    code.binary(kAnd, Kind::kInt, index, index, entry);
    code.load(BasicType::kInt, entry, Address::at(type, offsetof(Class, interfaceTable)));
    code.loadAddress(entry, {entry, 0, index, 3});
    code.branch(kNotEqual, Kind::kInt, Address{entry}, wanted, collided);
  };
  static_assert(sizeof(InterfaceEntry) == 8 && offsetof(InterfaceEntry, interface) == 0);

  if (interface.known != nullptr) {
    code.move(Kind::kInt, index, code.refer(referent::InterfaceHash{interface.known}));
  } else {
    code.load(BasicType::kInt, index, Address::at(interface.reg, offsetof(Class, interfaceHash)));
  }
  const Label again = code.newLabel();
  code.bind(again);
  probe(code.defer("next entry of the interface table", [=, &code] {
    code.branch(kEqual, Kind::kInt, Address{entry}, 0, absent);
    code.binary(kAdd, Kind::kInt, index, index, 1);
    code.jump(again);
  }));
}

void emitTypeCheck(CodeBuilder& code, Address classWord, ClassOperand wanted,
                   std::array<Register, 3> temporaries, Label fails) {
  const ProbeRegisters registers{temporaries[0], temporaries[1], temporaries[2]};
  const Class* known = wanted.known;
  code.comment("type check");
  if (known != nullptr && hasNoSubtypes(*known)) {
    code.branch(kNotEqual, Kind::kInt, classWord, code.constant(*known), fails);
    return;
  }
  const Register type = registers.type;
  code.load(BasicType::kInt, type, classWord);
  if (known == nullptr) {
    checkAgainstRegister(code, wanted.reg, registers, fails);
  } else if (known->depth < Class::kDisplaySize) {
    code.branch(kNotEqual, Kind::kInt, displayEntry(type, known->depth), code.constant(*known),
                fails);
  } else if (known->isInterface()) {
    emitFindInterface(code, registers, wanted, fails);
  } else {
    const Label holds = code.newLabel();
    code.branch(kEqual, Kind::kInt, type, code.constant(*known), holds);
    askRuntime(code, type, code.constant(*known), fails);
    code.bind(holds);
  }
}

void emitMonitorEnter(CodeBuilder& code, Register object, std::array<Register, 3> temporaries,
                      Biasing biasing, Label slow) {
  const auto [top, status, entry] = temporaries;
  const Address statusWord = Address::at(object, offsetof(Object, status));
  const Address bias = threadField(offsetof(ThreadState, bias));
  const Label isLight = code.newLabel();
  const Label push = code.newLabel();
  const Label lacksBias = code.defer("enter a monitor without the thread's bias", [=, &code] {
    const Label isHeld = code.newLabel();
    const Label lock = code.newLabel();
    code.branch(kAnyBitShared, Kind::kInt, status, Object::kLockMask, isHeld);
    if (biasing == Biasing::kAllowed) {
      code.branch(kAbove, Kind::kInt, status, Object::kAgeMask, lock);
      code.load(BasicType::kInt, entry, classWordOf(object));
      code.branch(kAboveOrEqual, Kind::kInt, Address::at(entry, offsetof(Class, biasRevocations)),
                  kMostBiasRevocations, lock);
      code.load(BasicType::kInt, entry, bias);
      code.branch(kEqual, Kind::kInt, entry, ThreadState::kNoBias, lock);
      code.binary(kOr, Kind::kInt, entry, entry, status);
      code.compareAndSwap(BasicType::kInt, statusWord, status, entry, slow);
      code.jump(isLight);
    }
    code.bind(lock);
    code.binary(kOr, Kind::kInt, entry, status, Object::kLocked);
    code.compareAndSwap(BasicType::kInt, statusWord, status, entry, slow);
    code.move(Kind::kReference, entry, object);
    code.jump(push);
    code.bind(isHeld);
    code.load(BasicType::kLong, status, {top, -8});
    code.binary(kOr, Kind::kLong, status, status, ThreadState::kLightEntry);
    code.binary(kAdd, Kind::kLong, entry, object, ThreadState::kLightEntry);
    code.branch(kEqual, Kind::kLong, status, entry, push);
    code.jump(slow);
  });
  code.load(BasicType::kInt, status, statusWord);
  code.recordNullCheck();
  code.load(BasicType::kLong, top, threadField(kLockTop));
  code.branch(kEqual, Kind::kLong, threadField(offsetof(ThreadState, lockEnd)), top, slow);
  code.binary(kAnd, Kind::kInt, entry, status, static_cast<int32_t>(~Object::kAgeMask));
  code.branch(kNotEqual, Kind::kInt, bias, entry, lacksBias);
  code.bind(isLight);
  code.binary(kAdd, Kind::kLong, entry, object, ThreadState::kLightEntry);
  code.bind(push);
  code.store(BasicType::kLong, {top}, entry);
  code.binary(kAdd, Kind::kLong, top, top, 8);
  code.store(BasicType::kLong, threadField(kLockTop), top);
}

void emitMonitorExit(CodeBuilder& code, Register object, std::array<Register, 3> temporaries,
                     Label slow) {
  const auto [top, status, released] = temporaries;
  const Address statusWord = Address::at(object, offsetof(Object, status));
  const Label done = code.newLabel();
  const Label unlock = code.defer("unlock a monitor", [=, &code] {
    code.branch(kEqual, Kind::kReference, object, 0, slow);
    code.branch(kNotEqual, Kind::kLong, Address{top, -8}, object, slow);
    code.load(BasicType::kInt, status, statusWord);
    code.binary(kAnd, Kind::kInt, status, status, static_cast<int32_t>(~Object::kContended));
    code.binary(kAnd, Kind::kInt, released, status, static_cast<int32_t>(~Object::kLocked));
    code.compareAndSwap(BasicType::kInt, statusWord, status, released, slow);
    code.jump(done);
  });
  code.load(BasicType::kLong, top, threadField(kLockTop));
  code.binary(kAdd, Kind::kLong, status, object, ThreadState::kLightEntry);
  code.branch(kNotEqual, Kind::kLong, Address{top, -8}, status, unlock);
  code.bind(done);
  code.binary(kSubtract, Kind::kLong, top, top, 8);
  code.store(BasicType::kLong, threadField(kLockTop), top);
}

void emitTakeException(CodeBuilder& code, Register destination) {
  const Address pending = threadField(offsetof(ThreadState, pendingException));
  code.load(BasicType::kLong, destination, pending);
  code.store(BasicType::kLong, pending, 0);
}

void emitWriteBarrier(CodeBuilder& code, Address address) {
  code.comment("write barrier");
  code.dirtyCard(address, code.refer(referent::CardTable{}));
}

void emitHeapStore(CodeBuilder& code, BasicType type, Address address, Operand value,
                   Ordering ordering, bool checksNull) {
  code.store(type, address, value, ordering);
  if (checksNull) code.recordNullCheck();
  // A constant is null or a mirror. A mirror is never young, but the marker must learn of it.
  if (type == BasicType::kReference && !value.isNumber()) emitWriteBarrier(code, address);
}

}  // namespace breve::jit
