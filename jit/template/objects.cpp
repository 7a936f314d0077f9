// Arrays, allocation, type checks and monitors.
#include "jit/template/templates.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/execution/instructions.h"

namespace breve::jit {

using enum Condition;

// Pops an array and an index, and checks both.
Address Templates::popElement(BasicType type, Register& array) {
  constexpr int64_t kLargestFoldedIndex = 1 << 20;
  const Value& top = frame_.top();
  const bool folds = top.isConstant() && top.constant >= 0 && top.constant <= kLargestFoldedIndex;
  const Operand index = folds ? frame_.popOperand() : frame_.popRegister();
  array = frame_.popRegister();
  const Label outside =
      throwingPath("index out of bounds", {runtimeCalls().badIndex.raise, array, index});
  code_.comment("bounds check");
  code_.branch(kBelowOrEqual, Kind::kInt, lengthOf(array), index, outside);
  code_.recordNullCheck();
  const uint32_t shift = sizeShift(type);
  const auto offset = static_cast<int32_t>(kArrayBaseOffset + (index.value() << shift));
  return {array, offset, index.reg(), static_cast<uint8_t>(folds ? 0 : shift)};
}

void Templates::loadElement(BasicType type) {
  Register array{};
  const Address place = popElement(type, array);
  const Register destination = result(kindOf(type), array);
  code_.load(type, destination, place);
  frame_.push(kindOf(type), destination);
}

void Templates::storeElement(BasicType type) {
  const bool isNull = frame_.top().isConstant() && frame_.top().constant == 0;
  const bool checksType = type == BasicType::kReference && !isNull;
  const bool isZeroOrOne = frame_.top().isConstant() && (frame_.top().constant & ~1) == 0;
  const bool mayBeBoolean = type == BasicType::kByte && !isZeroOrOne;
  Operand value = checksType || mayBeBoolean ? frame_.popRegister() : frame_.popOperand();
  Register array{};
  const Address place = popElement(type, array);
  if (mayBeBoolean) {
    const Register byte = frame_.temporary();
    const Label ready = code_.newLabel();
    code_.move(Kind::kInt, byte, value);
    const Operand booleans = code_.constant(primitiveArrayClass(BasicType::kBoolean));
    code_.branch(kNotEqual, Kind::kInt, classWordOf(array), booleans, ready, Reach::kShort);
    code_.narrow(BasicType::kBoolean, byte, byte);
    code_.bind(ready);
    value = byte;
  } else if (checksType) {
    const Register component = frame_.temporary();
    const auto temporaries = frame_.threeTemporaries();
    const Label fits = code_.newLabel();
    code_.comment("store check");
    code_.branch(kEqual, Kind::kReference, value.reg(), 0, fits, Reach::kShort);
    code_.load(BasicType::kInt, component, classWordOf(array));
    code_.load(BasicType::kInt, component, Address::at(component, offsetof(Class, component)));
    emitTypeCheck(code_, classWordOf(value.reg()), {.reg = component}, temporaries,
                  throwingPath("wrong element class", {runtimeCalls().badElement.raise, value}));
    code_.bind(fits);
  }
  emitHeapStore(code_, type, place, value, Ordering::kPlain, false);
}

void Templates::arrayLength() {
  const Register array = frame_.popRegister();
  const Register length = result(Kind::kInt, array);
  code_.load(BasicType::kInt, length, lengthOf(array));
  code_.recordNullCheck();
  frame_.push(Kind::kInt, length);
}

// The part that `new` and the array instructions share. Without a class, a cell will give one.
void Templates::allocate(const Class* known, Operand length,
                         FunctionRef<void(Register, ClassOperand, Register, Label)> emit) {
  const Register object = frame_.temporary();
  const Register temporary = frame_.temporary();
  const ClassOperand type{known, known == nullptr ? frame_.temporary() : Register::kNone};
  Cell* cell = known == nullptr ? &newCell() : nullptr;
  const Label done = code_.newLabel();
  const Label slow =
      slowPath("allocate in the runtime",
               {runtimeCalls().allocate, Operand::pointer(cell), length, object}, done);
  if (cell != nullptr) {
    code_.load(BasicType::kInt, type.reg, Address::near(&cell->value), Ordering::kVolatile);
    code_.branch(kEqual, Kind::kInt, type.reg, 0, slow);
  }
  emit(object, type, temporary, slow);
  code_.bind(done);
  frame_.push(Kind::kReference, object, true);
}

void Templates::newInstance() {
  const Class* type = resolvedEntry<Class>(method_.source(), current_.poolIndex());
  allocate(type != nullptr && isReadyToInstantiate(*type) ? type : nullptr, 0,
           [&](Register object, ClassOperand operand, Register temporary, Label slow) {
             emitNewInstance(code_, object, operand, temporary, slow);
           });
}

void Templates::newArray() {
  const bool isPrimitive = current_.opcode() == Opcode::kNewarray;
  const BasicType element = isPrimitive ? BasicType{current_.u8(1)} : BasicType::kReference;
  const Class* component = isPrimitive
                               ? &primitiveClass(element)
                               : resolvedEntry<Class>(method_.source(), current_.poolIndex());
  const Register length = frame_.popRegister();
  allocate(component == nullptr ? nullptr : component->arrayClass.acquire(), length,
           [&](Register array, ClassOperand operand, Register temporary, Label slow) {
             emitNewArray(code_, array, operand, sizeShift(element), length, temporary, slow);
           });
}

void Templates::newMultiArray() {
  const uint32_t dimensions = current_.u8(3);
  const Address lengths = frame_.flushTop(dimensions);
  frame_.drop(dimensions);
  const Register array = frame_.temporary();
  code_.loadAddress(array, lengths);
  callRuntime({.stub = runtimeCalls().allocateMany, .first = array, .result = array},
              frame_.roots(), siteKind_);
  frame_.push(Kind::kReference, array, true);
}

void Templates::checkType(bool casts) {
  ClassOperand wanted{resolvedEntry<Class>(method_.source(), current_.poolIndex())};
  const auto branch = casts || wanted.known == nullptr ? std::nullopt : following();
  if (branch && branch->opcode() == Opcode::kIfeq) {
    nextBci_ = branch->nextBci();
    const Register object = frame_.popRegister();
    const auto temporaries = temporariesToCheck(wanted);
    frame_.flushOperands();
    const Label fails = edgeTo(branch->branchTarget());
    code_.branch(kEqual, Kind::kReference, object, 0, fails);
    emitTypeCheck(code_, classWordOf(object), wanted, temporaries, fails);
    return;
  }

  const Register object = frame_.peekRegister();
  const auto temporaries = temporariesToCheck(wanted);
  if (wanted.known == nullptr) wanted.reg = frame_.temporary();
  const Register answer = casts ? Register::kNone : frame_.temporary();
  const Label done = code_.newLabel();
  if (!casts) code_.move(Kind::kInt, answer, 0);
  code_.branch(kEqual, Kind::kReference, object, 0, done);
  if (wanted.known == nullptr) resolveAtRunTime(newCell(), wanted.reg);
  const Operand type = wanted.known != nullptr ? code_.constant(*wanted.known) : wanted.reg;
  emitTypeCheck(
      code_, classWordOf(object), wanted, temporaries,
      casts ? throwingPath("failed cast", {runtimeCalls().badCast.raise, object, type}) : done);
  if (!casts) code_.move(Kind::kInt, answer, 1);
  code_.bind(done);
  if (casts) return;
  frame_.drop(1);
  frame_.push(Kind::kInt, answer);
}

// Only a search of the interface table takes more than one.
std::array<Register, 3> Templates::temporariesToCheck(ClassOperand wanted) {
  if (wanted.known == nullptr || wanted.known->isInterface()) return frame_.threeTemporaries();
  return {frame_.temporary(), Register::kNone, Register::kNone};
}

void Templates::monitor(Register object, bool enters) {
  const auto temporaries = frame_.threeTemporaries();
  const Label done = code_.newLabel();
  if (enters) {
    emitMonitorEnter(code_, object, temporaries, Biasing::kForbidden,
                     slowPath("contended monitor", {runtimeCalls().enterMonitor, object}, done));
  } else {
    emitMonitorExit(code_, object, temporaries,
                    slowPath("contended monitor", {runtimeCalls().exitMonitor, object}, done));
  }
  code_.bind(done);
}

// Of the reference that lies `slots` below the top.
void Templates::checkNull(uint32_t slots) {
  if (frame_.at(slots).isNonNull) return;
  const Register object = frame_.registerAt(slots);
  code_.load(BasicType::kInt, frame_.temporary(), classWordOf(object));
  code_.recordNullCheck();
}

}  // namespace breve::jit
