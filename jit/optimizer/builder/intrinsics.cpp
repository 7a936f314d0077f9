// Methods of the class library whose meaning the optimizer knows.
#include "jit/lowering/intrinsics.h"

#include "jit/optimizer/builder/builder.h"
#include "jit/routines/routines.h"
#include "vm/classes/loader.h"
#include "vm/execution/instructions.h"
#include "vm/library/reference_names.h"

namespace breve::jit {
namespace {

using enum Intrinsic::Action;

// The field that Unsafe reaches at this offset of an object, if it is known which.
const Field* fieldAt(Type object, const Node& offset, BasicType type) {
  if (!offset.isConstant() || !object.isNonNull) return nullptr;
  for (const Class* holder = object.type; holder != nullptr; holder = holder->superclass) {
    for (const Field& field : holder->fields) {
      if (!field.flags.isStatic() && field.offset == offset.value && field.type == type)
        return &field;
    }
  }
  return nullptr;
}

Node rawAccess(Op op, BasicType type, size_t offset) {
  return {.op = op,
          .kind = op == Op::kLoad ? kindOf(type) : Kind::kVoid,
          .variant = static_cast<uint8_t>(Access::kRaw),
          .memoryType = type,
          .value = static_cast<int64_t>(offset)};
}

bool isPrimitiveArray(Type known) {
  return known.type != nullptr && known.type->shape == Shape::kPrimitiveArray;
}

}  // namespace

bool Builder::tryIntrinsic(Method& target, Arguments arguments) {
  if (!target.holder->loader->isBoot()) return false;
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
    case kUnary:
      return add({.op = Op::kUnary,
                  .kind = kind,
                  .operandKind = arguments[0]->kind,
                  .variant = static_cast<uint8_t>(intrinsic.unary)},
                 {arguments[0]});
    case kMoveBits: return add({.op = Op::kMoveBits, .kind = kind}, {arguments[0]});
    case kGetClass:
      return loadImmutable(loadImmutable(arguments[0], offsetof(Object, type)),
                           offsetof(Class, mirror), kind);
    case kRefersTo: {
      Node* referent =
          add(rawAccess(Op::kLoad, BasicType::kReference, library::referenceReferent.offset()),
              {arguments[0]});
      return reducer_.add(comparison(Op::kTest, Condition::kEqual, referent, arguments[1]));
    }
    case kGetChar:
    case kPutChar: {
      // Raw, since the same memory is also reached as bytes.
      Node access = rawAccess(intrinsic.action == kGetChar ? Op::kLoad : Op::kStore,
                              BasicType::kChar, kArrayBaseOffset);
      access.shift = 1;
      return reducer_.add(make(access, arguments));
    }
    case kCurrentThread:
    case kCarrierThread:
      return add({.op = Op::kCurrentThread,
                  .kind = kind,
                  .value = static_cast<int64_t>(offsetOfThread(intrinsic)),
                  .type = inquiry_.declaredType(returnType(target.descriptor()), *target.holder)});
    case kFence: return add({.op = Op::kFence, .variant = static_cast<uint8_t>(intrinsic.fence)});
    default: return unsafeAccess(intrinsic, target, arguments.subspan(1));
  }
}

Node* Builder::unsafeAccess(const Intrinsic& intrinsic, const Method& target, Arguments arguments) {
  const BasicType type = accessedType(intrinsic, target);
  const Kind kind = kindOf(target.result);
  Node* base = arguments[0];
  Node* offset = arguments[1];
  if (intrinsic.action > kStore) {
    const auto variant =
        static_cast<uint8_t>(static_cast<int>(intrinsic.action) - static_cast<int>(kCompareAndSet));
    Node* atomic =
        make({.op = Op::kAtomic, .kind = kind, .variant = variant, .memoryType = type}, arguments);
    if (intrinsic.action == kCompareAndSet) std::swap(atomic->inputs[2], atomic->inputs[3]);
    return reducer_.add(atomic);
  }
  const Field* field =
      intrinsic.isOpaque ? nullptr : fieldAt(reducer_.typeOf(*base), *offset, type);
  if (field != nullptr && !field->flags.isFinal() && intrinsic.action == kStore) {
    storeField(base, *field, arguments[2], intrinsic.ordering);
    return nullptr;
  }
  if (field != nullptr && intrinsic.action == kLoad)
    return loadField(base, *field, intrinsic.ordering);
  Node access = rawAccess(intrinsic.action == kLoad ? Op::kLoad : Op::kStore, type, 0);
  access.ordering = intrinsic.ordering;
  return reducer_.add(make(access, arguments));
}

bool Builder::classIntrinsic(const Method& target, Arguments arguments) {
  const std::string_view name = target.name();
  if (name == "isInstance") {
    const Node test{.op = Op::kTest,
                    .kind = Kind::kInt,
                    .operandKind = Kind::kReference,
                    .test = {TestKind::kInstance}};
    pushResult(add(test, {arguments[1], loadImmutable(arguments[0], mirroredClassOffset)}));
    return true;
  }
  const Class* type = arguments.empty() ? nullptr : Inquiry::mirroredBy(*arguments[0]);
  if (type == nullptr) {
    if (name != "isArray") return false;
    Node* component =
        loadImmutable(loadImmutable(arguments[0], mirroredClassOffset), offsetof(Class, component));
    pushResult(reducer_.add(comparison(Op::kTest, Condition::kNotEqual, component, integer(0))));
    return true;
  }
  std::optional<bool> answer;
  if (name == "isInterface") answer = type->isInterface();
  if (name == "isArray") answer = type->isArray();
  if (name == "isPrimitive") answer = type->isPrimitive();
  if (name == "isAssignableFrom") {
    if (const Class* other = Inquiry::mirroredBy(*arguments[1])) answer = other->isSubtypeOf(*type);
  }
  if (answer) pushResult(integer(*answer ? 1 : 0));
  return answer.has_value();
}

// The real call is needed only for an object that has a finalizer.
void Builder::constructObject(Method& constructor, Node* object) {
  const auto call = [&] { emitCall(CallKind::kDirect, &constructor, constructor, {&object, 1}); };
  if (const Type known = reducer_.typeOf(*object); known.isExact) {
    if (known.type->hasFinalizer) call();
    return;
  }
  Node* hasFinalizer = add({.op = Op::kLoad,
                            .kind = Kind::kInt,
                            .variant = static_cast<uint8_t>(Access::kImmutable),
                            .memoryType = BasicType::kBoolean,
                            .value = offsetof(Class, hasFinalizer)},
                           {loadImmutable(object, offsetof(Object, type))});
  Node* test = comparison(Op::kGuard, Condition::kEqual, hasFinalizer, integer(0));
  if (!hasFailed(body_, bci_, DeoptCause::kTypeCheck)) {
    guard(test, DeoptCause::kTypeCheck);
    return;
  }
  std::optional<Path> finalizable = split(test, 0.5F);
  std::vector<Path> paths;
  if (isLive()) paths.push_back(suspend());
  if (finalizable) {
    resume(std::move(*finalizable));
    call();
    paths.push_back(suspend());
  }
  merge(paths);
}

// An object that has a hash keeps it in its header.
void Builder::identityHash(Method& target, Node* object) {
  Node* status = add(rawAccess(Op::kLoad, BasicType::kInt, offsetof(Object, status)), {object});
  Node* hash = binary(BinaryOperation::kShiftRightUnsigned, status, integer(Object::kHashShift));
  std::vector<Path> paths;
  std::optional<Path> unhashed =
      split(comparison(Op::kBranch, Condition::kNotEqual, hash, integer(0)), 0.99F);
  pushResult(hash);
  paths.push_back(suspend());
  if (unhashed) {
    resume(std::move(*unhashed));
    emitCall(CallKind::kDirect, &target, target, {&object, 1});
    paths.push_back(suspend());
  }
  merge(paths);
}

Node* Builder::callRoutine(const Routine& routine, Kind kind, Arguments arguments) {
  const Access access =
      routine.effect == Routine::Effect::kWrites ? Access::kRaw : Access::kImmutable;
  return reducer_.add(make({.op = Op::kLeafCall,
                            .kind = kind,
                            .variant = static_cast<uint8_t>(access),
                            .value = routine.number()},
                           arguments));
}

// Where the routine has declined before, or is not for calling from here, the method's own code
// tries it.
bool Builder::tryRoutine(Method& target, Arguments arguments) {
  const Routine* routine = findRoutine(target);
  if (routine == nullptr) return false;
  const Kind kind = kindOf(target.result);
  if (routine->effect == Routine::Effect::kUsesThread || kind == Kind::kReference ||
      hasFailed(body_, bci_, DeoptCause::kRangeCheck)) {
    emitCall(CallKind::kDirect, &target, target, arguments);
    return true;
  }
  if (target.name() == "arraycopy") {
    const Type source = reducer_.typeOf(*arguments[0]);
    if (isPrimitiveArray(source) && source.type == reducer_.typeOf(*arguments[2]).type)
      routine = &primitiveCopyRoutine(source.type->elementShift);
  }
  Node* answer = callRoutine(*routine, isFloat(kind) ? kind : Kind::kLong, arguments);
  if (routine->effect != Routine::Effect::kTotal)
    guard(
        comparison(Op::kGuard, Condition::kGreaterOrEqual, answer, graph_.constant(Kind::kLong, 0)),
        DeoptCause::kRangeCheck);
  pushResult(kind == Kind::kInt
                 ? add({.op = Op::kConvert, .kind = kind, .operandKind = Kind::kLong}, {answer})
                 : answer);
  return true;
}

bool Builder::cloneArray(Node* array) {
  const Type known = reducer_.typeOf(*array);
  if (!isPrimitiveArray(known)) return false;
  Node* length = loadImmutable(array, kArrayLengthOffset);
  Node* copy = newArray(*known.type, length);
  callRoutine(primitiveCopyRoutine(known.type->elementShift), Kind::kLong,
              std::array{array, integer(0), copy, integer(0), length});
  pushResult(copy);
  return true;
}

bool Builder::libraryIntrinsic(Method& target, Arguments arguments) {
  const std::string_view holder = target.holder->name;
  const auto is = [&](std::string_view className, std::string_view name) {
    return target.name() == name && holder == className;
  };
  if (holder == "java/lang/Class") return classIntrinsic(target, arguments);
  if (is("java/lang/Object", "clone")) return cloneArray(arguments[0]);
  if (is("java/lang/Object", "hashCode") ||
      (is("java/lang/System", "identityHashCode") && reducer_.typeOf(*arguments[0]).isNonNull)) {
    identityHash(target, arguments[0]);
  } else if (is("java/lang/ref/Reference", "reachabilityFence")) {
    add({.op = Op::kKeepAlive}, {arguments[0]});
  } else if (is("java/lang/invoke/MethodHandleImpl", "isCompileConstant")) {
    pushResult(integer(arguments[0]->isFloating() ? 1 : 0));
  } else if (is("java/lang/invoke/MethodHandleImpl", "profileBoolean")) {
    pushResult(arguments[0]);
  } else if (is("jdk/internal/misc/Unsafe", "allocateInstance")) {
    const Class* type = Inquiry::mirroredBy(*arguments[1]);
    if (type == nullptr || type->shape != Shape::kPlain || type->isPrimitive() ||
        !inquiry_.isReadyToInstantiate(*type))
      return false;
    pushResult(newInstance(*type));
  } else if (is("java/lang/reflect/Array", "newArray")) {
    const Class* component = Inquiry::mirroredBy(*arguments[0]);
    const Class* type = component == nullptr ? nullptr : component->arrayClass.acquire();
    if (type == nullptr) return false;
    pushResult(newArray(*type, arguments[1]));
  } else {
    return false;
  }
  return true;
}

}  // namespace breve::jit
