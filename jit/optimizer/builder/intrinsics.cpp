// Methods of the class library whose meaning the optimizer knows.
#include "jit/lowering/intrinsics.h"

#include <bit>

#include "jit/assembler/vector_assembler.h"
#include "jit/optimizer/builder/builder.h"
#include "jit/routines/routines.h"
#include "vm/execution/fixed_fields.h"
#include "vm/execution/instructions.h"
#include "vm/library/core_names.h"
#include "vm/library/reference_names.h"
#include "vm/objects/boxes.h"
#include "vm/traces/go_betweens.h"

namespace breve::jit {
namespace {

using enum Intrinsic::Action;

// The field that Unsafe reaches at this offset of an object, if it is known which.
const Field* fieldAt(Type object, const Node& offset, BasicType type) {
  if (!offset.isConstant() || !object.isNonNull) return nullptr;
  for (const Class* holder = object.type; holder != nullptr; holder = holder->superclass) {
    for (const Field& field : holder->fields) {
      if (!field.flags.isStatic() && field.offset == offset.bits() && field.type == type)
        return &field;
    }
  }
  return nullptr;
}

}  // namespace

bool Builder::tryIntrinsic(Method& target, Arguments arguments) {
  if (target.known == KnownMethod::kNone) return false;
  if (const Intrinsic* shared = findIntrinsic(target)) {
    if (shared->action == kGetChar || shared->action == kPutChar) checkNull(arguments[0]);
    if (shared->action == kConstructObject) {
      constructObject(target, arguments[0]);
    } else if (isLive()) {
      pushResult(sharedIntrinsic(*shared, target, arguments));
    }
  } else if (!libraryIntrinsic(target, arguments) && !tryRoutine(target, arguments)) {
    return false;
  }
  if (context_.notes != nullptr)
    context_.notes->push_back({scope_.index, bci_, &target, "it is an intrinsic"});
  return true;
}

Node* Builder::sharedIntrinsic(const Intrinsic& intrinsic, const Method& target,
                               Arguments arguments) {
  const Kind kind = kindOf(target.result);
  switch (intrinsic.action) {
    case kBinary: return binary(intrinsic.binary, arguments[0], arguments[1]);
    case kUnary: return add(op::Unary{intrinsic.unary, kind}, arguments);
    case kMoveBits: return add(op::MoveBits{kind}, arguments);
    case kGetClass:
      return addOfType({library::mirror.ifLoaded(), true, true}, op::MirrorOf{},
                       {classOf(arguments[0])});
    case kRefersTo: {
      const Place place = Place::raw(BasicType::kReference, library::referenceReferent.offset());
      Node* referent = add(op::Load{place}, {arguments[0]});
      return evaluate(Predicate::compare(referent, Condition::kEqual, arguments[1]));
    }
    case kGetChar:
    case kPutChar: {
      Place place = Place::ofElement(BasicType::kChar);
      place.aliasing = Aliasing::kBytes;
      return intrinsic.action == kGetChar ? add(op::Load{place}, arguments)
                                          : add(op::Store{place}, arguments);
    }
    case kNothing: return nullptr;
    case kReadThread:
      return addOfType(
          inquiry_.declaredType(returnType(target.descriptor()), *target.holder),
          op::ThreadObject{intrinsic.threadOffset,
                           target.known == KnownMethod::kCurrentThread && !changesCurrentThread()});
    case kWriteThread: return add(op::SetThreadObject{intrinsic.threadOffset}, {arguments.back()});
    case kFence: return add(op::MemoryFence{intrinsic.fence});
    default: return unsafeAccess(intrinsic, target, arguments.subspan(1));
  }
}

Node* Builder::unsafeAccess(const Intrinsic& intrinsic, const Method& target, Arguments arguments) {
  const BasicType type = accessedType(intrinsic, target);
  Node* base = arguments[0];
  Node* offset = arguments[1];
  using Atomic = op::Atomic::Action;
  if (intrinsic.action == kCompareAndSet)
    return add(op::Atomic{Atomic::kCompareAndSet, type},
               {base, offset, arguments[3], arguments[2]});
  if (intrinsic.action == kExchange) return add(op::Atomic{Atomic::kExchange, type}, arguments);
  if (intrinsic.action == kFetchAndAdd)
    return add(op::Atomic{Atomic::kFetchAndAdd, type}, arguments);
  const Field* field =
      intrinsic.isOpaque ? nullptr : fieldAt(reducer_.typeOf(*base), *offset, type);
  if (field != nullptr && !field->flags.isFinal() && intrinsic.action == kStore) {
    storeField(base, *field, arguments[2], intrinsic.ordering);
    return nullptr;
  }
  if (field != nullptr && intrinsic.action == kLoad)
    return loadField(base, *field, intrinsic.ordering);
  if (intrinsic.action == kLoad && type == BasicType::kBoolean) {  // the byte may hold anything
    Node* byte = add(op::Load{Place::raw(BasicType::kByte, 0, intrinsic.ordering)}, arguments);
    return evaluate(Predicate::compare(byte, Condition::kNotEqual, integer(0)));
  }
  const Place place = Place::raw(type, 0, intrinsic.ordering);
  return intrinsic.action == kLoad ? add(op::Load{place}, arguments)
                                   : add(op::Store{place}, arguments);
}

// A question to a java.lang.Class. It is answered here if the classes in it are constants.
bool Builder::foldClassQuestion(KnownMethod question, Arguments arguments) {
  const Class* type = Inquiry::mirroredBy(*arguments.front());
  const Class* other = Inquiry::mirroredBy(*arguments.back());
  if (type == nullptr || other == nullptr) return false;
  if (question == KnownMethod::kGetSuperclass) {
    const Class* superclass = type->isInterface() ? nullptr : type->superclass;
    pushResult(superclass == nullptr ? null() : inquiry_.mirrorConstant(*superclass));
    return true;
  }
  const bool answer = question == KnownMethod::kIsInterface ? type->isInterface()
                      : question == KnownMethod::kIsArray   ? type->isArray()
                                                            : other->isSubtypeOf(*type);
  pushResult(integer(answer ? 1 : 0));
  return true;
}

void Builder::isInstance(Node* mirror, Node* object) {
  pushResult(evaluate({{TestKind::kInstance}, object, add(op::MirroredClass{}, {mirror})}));
}

// The profile of Class.cast's own bytecode mixes all its callers, such as every method handle.
bool Builder::castToConstant(const Node& mirror, Node* object) {
  const Class* type = Inquiry::mirroredBy(mirror);
  if (type == nullptr || type->isPrimitive() || hasFailed(body_, bci_, DeoptCause::kTypeCheck))
    return false;
  guard(typeTest(TestKind::kInstance, object, *type, true), DeoptCause::kTypeCheck);
  if (isLive()) pushResult(object);
  return true;
}

// The real call is needed only for an object that has a finalizer.
void Builder::constructObject(Method& constructor, Node* object) {
  const auto call = [&] { callDirectly(constructor, {object}); };
  if (const Type known = reducer_.typeOf(*object); known.isExact) {
    if (known.type->hasFinalizer) call();
    return;
  }
  Node* hasFinalizer = add(op::ClassByte{offsetof(Class, hasFinalizer)}, {classOf(object)});
  const Predicate test = Predicate::compare(hasFinalizer, Condition::kEqual, integer(0));
  if (!hasFailed(body_, bci_, DeoptCause::kTypeCheck)) {
    guard(test, DeoptCause::kTypeCheck);
    return;
  }
  choose(test, 0.5F, [] {}, call);
}

// An object that has a hash keeps it in its header.
void Builder::identityHash(Method& target, Node* object) {
  Node* status = add(op::Load{Place::raw(BasicType::kInt, offsetof(Object, status))}, {object});
  Node* hash = binary(BinaryOperation::kShiftRightUnsigned, status, integer(Object::kHashShift));
  // Turned so that the bit of a bias is the sign.
  static_assert(Object::kBiased == 2);
  Node* turned = binary(BinaryOperation::kRotateRight,
                        binary(BinaryOperation::kAnd, status,
                               integer(~static_cast<int32_t>(Object::kAgeMask | Object::kLocked))),
                        integer(2));
  choose(
      Predicate::compare(turned, Condition::kGreater, integer(0)), 0.999F,
      [&] { pushResult(hash); }, [&] { callDirectly(target, {object}); });
}

Node* Builder::callRoutine(const Routine& routine, Kind kind, Inputs arguments) {
  return add(op::LeafCall{&routine, kind}, arguments);
}

// Where the routine has declined before, or is not for calling from here, the method's own code
// tries it.
bool Builder::tryRoutine(Method& target, Arguments arguments) {
  const Routine* routine = findRoutine(target);
  if (routine == nullptr) return false;
  const Kind kind = kindOf(target.result);
  if (routine->effect == Routine::Effect::kUsesThread || kind == Kind::kReference ||
      hasFailed(body_, bci_, DeoptCause::kRangeCheck)) {
    callDirectly(target, arguments);
    return true;
  }
  Node* answer =
      callRoutine(*routine, isFloat(kind) ? kind : Kind::kLong, routine->takenOf(arguments));
  if (routine->effect != Routine::Effect::kTotal) {
    guard(isFloat(kind) ? Predicate::compare(answer, Condition::kEqual, answer)
                        : Predicate::compare(answer, Condition::kGreaterOrEqual,
                                             graph_.constant(Kind::kLong, 0)),
          DeoptCause::kRangeCheck);
  }
  pushResult(kind == Kind::kInt ? add(op::Convert{kind}, {answer}) : answer);
  return true;
}

// The code relies on the shared boxes' values, so a write to one by reflection ends it.
bool Builder::box(const Method& valueOf, Node* value) {
  const Class& type = *valueOf.holder;
  const BasicType primitive = typeBoxedBy(type);
  const Field* shared = sharedBoxesField(primitive);
  Field& content = *std::ranges::find(type.fields, false,
                                      [](const Field& field) { return field.flags.isStatic(); });
  if (shared == nullptr || !inquiry_.isInitialized(*shared->holder) || !isUsuallyFixed(content))
    return false;
  Node* cache = loadField(inquiry_.mirrorConstant(*shared->holder), *shared, Ordering::kPlain);
  const Node* length = cache->is<op::ObjectConstant>() ? lengthOf(cache) : cache;
  if (!length->isConstant()) return false;
  inquiry_.relyOnFixed(content);
  pushResult(addOfType({&type, true, true},
                       op::Box{&type, primitive, static_cast<int32_t>(length->bits())},
                       {narrow(primitive, value), cache}, stateBefore()));
  return true;
}

// Of the bytes of two strings. An array is padded with zeros to whole words, so up to 16 bytes are
// its first word and its last.
void Builder::compareBytes(Method& equals, Arguments arguments) {
  using enum BinaryOperation;
  for (Node* array : arguments)
    guard(Predicate::compare(array, Condition::kNotEqual, null()), DeoptCause::kRangeCheck);
  Node* length = lengthOf(arguments[1]);
  Node* last = binary(kAdd, length, integer(-1));
  const auto differenceAt = [&](Node* offset) {
    const op::Load word{Place::raw(BasicType::kLong, kArrayBaseOffset)};
    return binary(kXor, add(word, {arguments[0], offset}), add(word, {arguments[1], offset}));
  };
  const auto byWords = [&] {
    Node* lastWord = binary(kAnd, last, integer(8));
    Node* difference = differenceAt(integer(0));
    if (!lastWord->isConstant(0)) difference = binary(kOr, difference, differenceAt(lastWord));
    pushResult(evaluate(
        Predicate::compare(difference, Condition::kEqual, graph_.constant(Kind::kLong, 0))));
  };
  const auto ifAsLong = [&] {
    choose(Predicate::compare(last, Condition::kBelow, integer(16)), 0.8F, byWords,
           [&] { tryRoutine(equals, arguments); });
  };
  choose(Predicate::compare(lengthOf(arguments[0]), Condition::kEqual, length), 0.7F, ifAsLong,
         [&] { pushResult(integer(0)); });
}

// The library's code branches on the signs, which are often a matter of chance.
bool Builder::divideDownwards(bool wantsModulus, Node* dividend, Node* divisor) {
  using enum BinaryOperation;
  const Kind kind = dividend->kind;
  Node* zero = graph_.constant(kind, 0);
  if (hasFailed(body_, bci_, DeoptCause::kDivisionByZero)) return false;
  guard(Predicate::compare(divisor, Condition::kNotEqual, zero), DeoptCause::kDivisionByZero);
  const bool isPositive = reducer_.rangeOf(*divisor).low > 0;
  if (isPositive && divisor->isConstant() &&
      std::has_single_bit(static_cast<uint64_t>(divisor->bits()))) {
    pushResult(wantsModulus
                   ? binary(kAnd, dividend, graph_.constant(kind, divisor->bits() - 1))
                   : binary(kShiftRight, dividend,
                            integer(std::countr_zero(static_cast<uint64_t>(divisor->bits())))));
    return true;
  }
  Node* quotient = wantsModulus ? nullptr : binary(kDivide, dividend, divisor);
  Node* rest = wantsModulus ? binary(kRemainder, dividend, divisor)
                            : binary(kSubtract, dividend, binary(kMultiply, quotient, divisor));
  // Negative if the rest is not zero and its sign is not the divisor's.
  Node* sign = isPositive ? rest
                          : binary(kAnd, binary(kXor, rest, divisor),
                                   binary(kOr, rest, binary(kSubtract, zero, rest)));
  Node* step = binary(kShiftRight, sign, integer(kind == Kind::kInt ? 31 : 63));
  pushResult(wantsModulus ? binary(kAdd, rest, binary(kAnd, divisor, step))
                          : binary(kAdd, quotient, step));
  return true;
}

bool Builder::allocateInstance(const Node& mirror) {
  const Class* type = Inquiry::mirroredBy(mirror);
  if (type == nullptr || type->shape != Shape::kPlain || type->isPrimitive() ||
      !inquiry_.isReadyToInstantiate(*type))
    return false;
  pushResult(newInstance(*type));
  return true;
}

bool Builder::newArrayOf(const Node& componentMirror, Node* length) {
  const Class* component = Inquiry::mirroredBy(componentMirror);
  const Class* type = component == nullptr ? nullptr : component->arrayClass.acquire();
  if (type == nullptr) return false;
  pushResult(newArray(*type, length));
  return true;
}

bool Builder::changesCurrentThread() const {
  return context_.scopes.front().method->hints.has(Hint::kChangesCurrentThread);
}

// The answer is a constant if the method that asks is inlined.
bool Builder::foldCallerClass() {
  if (!method_.hints.has(Hint::kCallerSensitive)) return false;
  const Scope* caller = scope_.parent;
  while (caller != nullptr && isGoBetween(*caller->method)) caller = caller->parent;
  if (caller != nullptr) pushResult(inquiry_.mirrorConstant(*caller->method->holder));
  return caller != nullptr;
}

// The methods that only the optimizer replaces. False where it knows too little of the arguments.
bool Builder::libraryIntrinsic(Method& target, Arguments arguments) {
  switch (target.known) {
    case KnownMethod::kIsInstance: isInstance(arguments[0], arguments[1]); return true;
    case KnownMethod::kCast: return castToConstant(*arguments[0], arguments[1]);
    case KnownMethod::kIsArray:
      if (!foldClassQuestion(target.known, arguments)) {
        Node* component = add(op::ComponentOf{}, {add(op::MirroredClass{}, {arguments[0]})});
        pushResult(evaluate(Predicate::compare(component, Condition::kNotEqual, integer(0))));
      }
      return true;
    case KnownMethod::kIsPrimitive: {
      Node* basicType = add(op::ClassByte{offsetof(Class, basicType)},
                            {add(op::MirroredClass{}, {arguments[0]})});
      pushResult(evaluate(Predicate::compare(basicType, Condition::kNotEqual,
                                             integer(static_cast<int>(BasicType::kReference)))));
      return true;
    }
    case KnownMethod::kIsInterface:
    case KnownMethod::kGetSuperclass: return foldClassQuestion(target.known, arguments);
    case KnownMethod::kIsAssignableFrom:
      if (arguments[1]->is<op::MirrorOf>() && arguments[1]->inputs[0]->is<op::ClassOf>()) {
        isInstance(arguments[0], arguments[1]->inputs[0]->inputs[0]);
        return true;
      }
      return foldClassQuestion(target.known, arguments);

    case KnownMethod::kGetCallerClass: return foldCallerClass();
    case KnownMethod::kClone: return cloneObject(arguments[0]);
    case KnownMethod::kArrayCopy: return copyArray(arguments);
    case KnownMethod::kCopyMemory: return copyWords(arguments.subspan(1));
    case KnownMethod::kValueOf: return box(target, arguments[0]);
    case KnownMethod::kLatin1Equals:
      if (hasFailed(body_, bci_, DeoptCause::kRangeCheck)) return false;
      compareBytes(target, arguments);
      return true;
    case KnownMethod::kFloorDivide:
    case KnownMethod::kFloorModulus:
      return divideDownwards(target.known == KnownMethod::kFloorModulus, arguments[0],
                             arguments[1]);
    case KnownMethod::kPow:
      if (!arguments[1]->isConstant(std::bit_cast<int64_t>(2.0))) return false;
      pushResult(binary(BinaryOperation::kMultiply, arguments[0], arguments[0]));
      return true;
    case KnownMethod::kFloatFma:
    case KnownMethod::kDoubleFma:
      if (VectorAssembler::size() == 0) return false;
      pushResult(add(op::MultiplyAdd{}, arguments));
      return true;
    case KnownMethod::kIdentityHashCode:
      if (!reducer_.typeOf(*arguments[0]).isNonNull) return false;
      [[fallthrough]];
    case KnownMethod::kObjectHashCode: identityHash(target, arguments[0]); return true;
    case KnownMethod::kReachabilityFence: add(op::KeepAlive{}, {arguments[0]}); return true;
    case KnownMethod::kIsCompileConstant:
      pushResult(integer(arguments[0]->isFloating() ? 1 : 0));
      return true;
    case KnownMethod::kProfileBoolean: pushResult(arguments[0]); return true;
    case KnownMethod::kAllocateInstance: return allocateInstance(*arguments[1]);
    case KnownMethod::kNewArray: return newArrayOf(*arguments[0], arguments[1]);
    default: return vectorIntrinsic(target, arguments);
  }
}

}  // namespace breve::jit
