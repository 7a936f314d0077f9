// Fields, arrays, allocation, type checks and monitors.
#include "jit/code/runtime_calls.h"
#include "jit/optimizer/builder/builder.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/library/core_names.h"
#include "vm/library/reference_names.h"

namespace breve::jit {
namespace {

Place placeOf(const Field& field, Ordering ordering) {
  // The collector clears a referent at any safepoint.
  return field.holder == library::reference.ifLoaded()
             ? Place::raw(field.type, field.offset, ordering)
             : Place::ofField(field, ordering);
}

}  // namespace

Node* Builder::loadField(Node* object, const Field& field, Ordering ordering) {
  inquiry_.mention(*field.holder);
  return addOfType(inquiry_.declaredType(field.descriptor(), *field.holder),
                   op::Load{placeOf(field, ordering)}, {object});
}

void Builder::storeField(Node* object, const Field& field, Node* value, Ordering ordering) {
  inquiry_.mention(*field.holder);
  add(op::Store{placeOf(field, ordering)}, {object, narrow(field.type, value)});
}

void Builder::accessField(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode();
  const bool isStatic = opcode <= Opcode::kPutstatic;
  const Field* field = inquiry_.poolField(method_.source(), instruction.poolIndex());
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
  check(Predicate::compare(index, Condition::kBelow, lengthOf(array)), DeoptCause::kRangeCheck,
        runtimeCalls().badIndex, {array, index});
}

void Builder::loadElement(BasicType type) {
  Node* index = pop();
  Node* array = pop();
  checkElement(array, index);
  if (!isLive()) return;
  Type element;
  const Class* arrayType = reducer_.typeOf(*array).type;
  if (type == BasicType::kReference && arrayType != nullptr &&
      arrayType->shape == Shape::kReferenceArray) {
    element = inquiry_.typeOf(*arrayType->component);
  }
  push(addOfType(element, op::Load{Place::ofElement(type)}, {array, index}));
}

// An array is usually of the very class that it is declared to be.
void Builder::checkStore(Node* array, Node* value) {
  if (!isLive() || value->isConstant(0)) return;
  if (value->is<op::Load>() && value->place().aliasing == Aliasing::kElement &&
      value->inputs[0] == array)
    return;
  const Type known = reducer_.typeOf(*array);
  const bool isReferenceArray =
      known.type != nullptr && known.type->shape == Shape::kReferenceArray;
  const Class* likely =
      isReferenceArray ? known.type : library::object.ifLoaded()->arrayClass.acquire();
  if (likely != nullptr && !known.isExact && !hasFailed(body_, bci_, DeoptCause::kArrayClass)) {
    guard(typeTest(TestKind::kExact, array, *likely, false), DeoptCause::kArrayClass);
  }
  const Predicate test{{.kind = TestKind::kInstance, .otherwise = true},
                       value,
                       add(op::ComponentOf{}, {classOf(array)})};
  check(test, DeoptCause::kTypeCheck, runtimeCalls().badElement, {value});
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
    Node* isBytes = evaluate(typeTest(TestKind::kExact, array, bytes, false));
    value = binary(BinaryOperation::kAnd, value,
                   binary(BinaryOperation::kOr,
                          binary(BinaryOperation::kSubtract, integer(0), isBytes), integer(1)));
  }
  add(op::Store{Place::ofElement(type)}, {array, index, value});
}

Node* Builder::newInstance(const Class& type) {
  return addOfType({&type, true, true}, op::New{&inquiry_.mention(type)}, {}, stateBefore());
}

Node* Builder::newArray(const Class& type, Node* length) {
  return addOfType({&type, true, true}, op::NewArray{&inquiry_.mention(type)}, {length},
                   stateBefore());
}

void Builder::allocate(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode();
  const Class* type = opcode == Opcode::kNewarray
                          ? &primitiveClass(BasicType{instruction.u8(1)})
                          : inquiry_.poolClass(method_.source(), instruction.poolIndex());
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
      leaveUnless(Predicate::compare(length, Condition::kGreaterOrEqual, integer(0)), [&] {
        throwThrough(runtimeCalls().allocateOfClass, {inquiry_.classConstant(*type), length}, true);
      });
    }
    if (isLive()) push(newArray(*type, length));
  } else {
    const uint32_t dimensions = instruction.u8(3);
    depth_ -= dimensions;
    const std::vector lengths(operands() + depth_, operands() + depth_ + dimensions);
    if (!hasHotHandler() && allocateRows(*type, lengths)) return;
    Node* array = addOfType({&inquiry_.mention(*type), true, true}, op::NewMultiArray{}, lengths,
                            stateBefore());
    catchAfterCall();
    push(array);
  }
}

void Builder::checkType(PoolIndex index, bool casts) {
  Node* object = pop();
  const Class* type = inquiry_.poolClass(method_.source(), index);
  if (type != nullptr && !object->isConstant() && !reducer_.typeOf(*object).isInstanceOf(*type)) {
    countClass(object);
    guessClass(object);
  }
  if (type == nullptr) {
    // Null needs no class, so this is all that has come so far.
    if (hasFailed(body_, bci_, DeoptCause::kUnresolved)) giveUpUnresolved();
    guard(Predicate::compare(object, Condition::kEqual, null()), DeoptCause::kUnresolved);
    push(casts ? null() : integer(0));
  } else if (casts) {
    check(typeTest(TestKind::kInstance, object, *type, true), DeoptCause::kTypeCheck,
          runtimeCalls().badCast, {object, inquiry_.classConstant(*type)});
    push(object);
  } else {
    push(evaluate(typeTest(TestKind::kInstance, object, *type, false)));
  }
}

Node* Builder::escaping(Node* value) {
  const bool mayBeNew =
      value->is<op::New>() ||
      (value->is<op::Phi>() && value->kind == Kind::kReference && graph_.hasMade<op::New>());
  if (mayBeNew && reducer_.block->frequency <= op::Escape::kLargestShare * value->block->frequency)
    add(op::Escape{}, {value}, stateBefore());
  return rebox(value);
}

void Builder::noteEscapingOperand(Opcode opcode) {
  const bool escapes = opcode == Opcode::kPutfield || opcode == Opcode::kPutstatic ||
                       opcode == Opcode::kAastore ||
                       (opcode == Opcode::kAreturn && caller_ == nullptr);
  if (!escapes) return;
  if (Node* top = operands()[depth_ - 1]) operands()[depth_ - 1] = escaping(top);
}

// If the code is invalidated while it waits, it goes on in the interpreter as the owner.
void Builder::enterMonitor(Node* object, uint32_t resumeAt) {
  add(op::MonitorEnter{}, {object}, stateAt(resumeAt));
}

}  // namespace breve::jit
