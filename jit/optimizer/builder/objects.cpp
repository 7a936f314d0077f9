// Fields, arrays, allocation, type checks and monitors.
#include "jit/engine/runtime_calls.h"
#include "jit/optimizer/builder/builder.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/library/core_names.h"
#include "vm/library/reference_names.h"

namespace breve::jit {
namespace {

Node elementAccess(Op op, BasicType type) {
  const uint32_t shift = sizeShift(type);
  return {.op = op,
          .kind = op == Op::kLoad ? kindOf(type) : Kind::kVoid,
          .variant = static_cast<uint8_t>(Access::kElement),
          .memoryType = type,
          .shift = static_cast<uint8_t>(shift),
          .value = kArrayBaseOffset};
}

// The collector clears a referent at any safepoint.
Access accessOf(const Field& field) {
  return field.holder == library::reference.ifLoaded() ? Access::kRaw : Access::kField;
}

// Another thread may close a memory scope while this one stands at any safepoint outside a @Scoped
// method. So each such method must itself read whether the scope is still open.
bool mayTellOfClosing(const Field& field, const Scope* scope) {
  while (scope != nullptr && !scope->method->hints.has(Hint::kScoped)) scope = scope->parent;
  return scope != nullptr && !field.flags.isFinal();
}

}  // namespace

// A mirror, as a Class gives it, is a near address.
Node* Builder::loadImmutable(Node* base, size_t offset, Kind kind) {
  const Type type =
      kind == Kind::kReference ? Type{library::mirror.ifLoaded(), true, true} : Type{};
  return add({.op = Op::kLoad,
              .kind = kind,
              .variant = static_cast<uint8_t>(Access::kImmutable),
              .memoryType = BasicType::kInt,
              .value = static_cast<int64_t>(offset),
              .type = type},
             {base});
}

Node* Builder::loadField(Node* object, const Field& field, Ordering ordering) {
  inquiry_.mention(*field.holder);
  const Access access = mayTellOfClosing(field, &scope_) ? Access::kRaw : accessOf(field);
  return add({.op = Op::kLoad,
              .kind = kindOf(field.type),
              .variant = static_cast<uint8_t>(access),
              .memoryType = field.type,
              .ordering = ordering,
              .value = field.offset,
              .subject = &field,
              .type = inquiry_.declaredType(field.descriptor(), *field.holder)},
             {object});
}

void Builder::storeField(Node* object, const Field& field, Node* value, Ordering ordering) {
  inquiry_.mention(*field.holder);
  add({.op = Op::kStore,
       .variant = static_cast<uint8_t>(accessOf(field)),
       .memoryType = field.type,
       .ordering = ordering,
       .value = field.offset,
       .subject = &field},
      {object, narrow(field.type, value)});
}

void Builder::accessField(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode();
  const bool isStatic = opcode <= Opcode::kPutstatic;
  const Field* field = inquiry_.poolField(*method_.holder, instruction.poolIndex());
  if (field == nullptr || !suitsInstruction(*field, method_, opcode) ||
      (isStatic && !inquiry_.isInitialized(*field->holder))) {
    giveUpUnresolved();
    return;
  }
  Node* value = opcode == Opcode::kPutstatic || opcode == Opcode::kPutfield ? pop() : nullptr;
  Node* object = isStatic ? inquiry_.mirrorConstant(*field->holder) : pop();
  checkNull(object);
  if (!isLive()) return;
  const Ordering ordering = field->flags.isVolatile() ? Ordering::kVolatile : Ordering::kPlain;
  if (value == nullptr) {
    push(loadField(object, *field, ordering));
  } else {
    storeField(object, *field, value, ordering);
  }
}

void Builder::checkElement(Node* array, Node* index) {
  checkNull(array);
  if (!isLive()) return;
  Node* test =
      comparison(Op::kGuard, Condition::kBelow, index, loadImmutable(array, kArrayLengthOffset));
  check(test, DeoptCause::kRangeCheck, runtimeCalls().throwIndexOutOfBounds, {array, index});
}

void Builder::loadElement(BasicType type) {
  Node* index = pop();
  Node* array = pop();
  checkElement(array, index);
  if (!isLive()) return;
  Node load = elementAccess(Op::kLoad, type);
  const Class* arrayType = reducer_.typeOf(*array).type;
  if (type == BasicType::kReference && arrayType != nullptr &&
      arrayType->shape == Shape::kReferenceArray) {
    load.type = inquiry_.typeOf(*arrayType->component);
  }
  push(add(load, {array, index}));
}

// An array is usually of the very class that it is declared to be.
void Builder::checkStore(Node* array, Node* value) {
  if (!isLive() || value->isConstant(0)) return;
  if (value->op == Op::kLoad && value->access() == Access::kElement && value->inputs[0] == array)
    return;
  const Type known = reducer_.typeOf(*array);
  const bool isReferenceArray =
      known.type != nullptr && known.type->shape == Shape::kReferenceArray;
  const Class* likely =
      isReferenceArray ? known.type : library::object.ifLoaded()->arrayClass.acquire();
  if (likely != nullptr && !known.isExact && !hasFailed(body_, bci_, DeoptCause::kArrayClass)) {
    guard(typeTest(Op::kGuard, TestKind::kExact, array, *likely, false), DeoptCause::kArrayClass);
  }
  Node* component =
      loadImmutable(loadImmutable(array, offsetof(Object, type)), offsetof(Class, component));
  Node* test = make({.op = Op::kGuard,
                     .operandKind = Kind::kReference,
                     .test = {TestKind::kInstance, Condition::kEqual, true}},
                    {value, component});
  check(test, DeoptCause::kTypeCheck, runtimeCalls().throwArrayStore, {value});
}

void Builder::storeElement(BasicType type) {
  Node* value = pop();
  Node* index = pop();
  Node* array = pop();
  checkElement(array, index);
  if (type == BasicType::kReference) checkStore(array, value);
  if (!isLive()) return;
  const Class& bytes = primitiveArrayClass(BasicType::kByte);
  if (type == BasicType::kByte &&
      !reducer_.rangeOf(*value).isWithin(Range::of(BasicType::kBoolean))) {
    // The mask is all ones for a byte[], and 1 for a boolean[].
    Node* isBytes = reducer_.add(typeTest(Op::kTest, TestKind::kExact, array, bytes, false));
    value = binary(BinaryOperation::kAnd, value,
                   binary(BinaryOperation::kOr,
                          binary(BinaryOperation::kSubtract, integer(0), isBytes), integer(1)));
  }
  add(elementAccess(Op::kStore, type), {array, index, value});
}

Node* Builder::newInstance(const Class& type) {
  return add({.op = Op::kNew,
              .kind = Kind::kReference,
              .subject = &inquiry_.mention(type),
              .state = stateBefore(),
              .type = {&type, true, true}});
}

Node* Builder::newArray(const Class& type, Node* length) {
  return add({.op = Op::kNewArray,
              .kind = Kind::kReference,
              .subject = &inquiry_.mention(type),
              .state = stateBefore(),
              .type = {&type, true, true}},
             {length});
}

void Builder::allocate(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode();
  const Class* type = opcode == Opcode::kNewarray
                          ? &primitiveClass(BasicType{instruction.u8(1)})
                          : inquiry_.poolClass(*method_.holder, instruction.poolIndex());
  if (type != nullptr && (opcode == Opcode::kNewarray || opcode == Opcode::kAnewarray))
    type = type->arrayClass.acquire();
  if (type == nullptr || (opcode == Opcode::kNew && !inquiry_.isReadyToInstantiate(*type))) {
    giveUpUnresolved();
  } else if (opcode == Opcode::kNew) {
    push(newInstance(*type));
  } else if (opcode != Opcode::kMultianewarray) {
    Node* length = pop();
    // The allocation itself has no edge to a handler.
    if (hasHotHandler()) {
      throwUnless(comparison(Op::kBranch, Condition::kGreaterOrEqual, length, integer(0)),
                  runtimeCalls().allocateOfClass, {inquiry_.classConstant(*type), length});
    }
    if (isLive()) push(newArray(*type, length));
  } else {
    const uint32_t dimensions = instruction.u8(3);
    depth_ -= dimensions;
    Node* array = reducer_.add(make({.op = Op::kCall,
                                     .kind = Kind::kReference,
                                     .variant = static_cast<uint8_t>(CallKind::kNewMultiArray),
                                     .state = stateBefore(),
                                     .type = {&inquiry_.mention(*type), true, true}},
                                    Arguments(operands() + depth_, dimensions)));
    catchAfterCall();
    push(array);
  }
}

void Builder::checkType(PoolIndex index, bool casts) {
  Node* object = pop();
  const Class* type = inquiry_.poolClass(*method_.holder, index);
  if (type == nullptr) {
    // Null needs no class, so this is all that has come so far.
    if (hasFailed(body_, bci_, DeoptCause::kUnresolved)) giveUpUnresolved();
    Node* null = graph_.constant(Kind::kReference, 0);
    guard(comparison(Op::kGuard, Condition::kEqual, object, null), DeoptCause::kUnresolved);
    push(casts ? null : integer(0));
  } else if (casts) {
    check(typeTest(Op::kGuard, TestKind::kInstance, object, *type, true), DeoptCause::kTypeCheck,
          runtimeCalls().throwClassCast, {object, inquiry_.classConstant(*type)});
    push(object);
  } else {
    push(reducer_.add(typeTest(Op::kTest, TestKind::kInstance, object, *type, false)));
  }
}

// If the code is invalidated while it waits, it goes on in the interpreter as the owner.
void Builder::enterMonitor(Node* object, uint32_t resumeAt) {
  add({.op = Op::kMonitorEnter, .state = stateAt(resumeAt)}, {object});
}

}  // namespace breve::jit
