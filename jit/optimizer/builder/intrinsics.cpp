// Methods of the class library whose meaning the optimizer knows.
#include "jit/lowering/intrinsics.h"

#include "jit/optimizer/builder/builder.h"
#include "vm/classes/loader.h"
#include "vm/execution/instructions.h"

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

}  // namespace

bool Builder::tryIntrinsic(Method& target, Arguments arguments) {
  if (!target.holder->loader->isBoot()) return false;
  if (const Intrinsic* shared = findIntrinsic(target)) {
    pushResult(sharedIntrinsic(*shared, target, arguments));
  } else if (!libraryIntrinsic(target, arguments)) {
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
    case kCurrentThread:
      return add({.op = Op::kCurrentThread,
                  .kind = kind,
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
  const Node access{.op = intrinsic.action == kLoad ? Op::kLoad : Op::kStore,
                    .kind = kind,
                    .variant = static_cast<uint8_t>(Access::kRaw),
                    .memoryType = type,
                    .ordering = intrinsic.ordering};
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
  if (type == nullptr) return false;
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

// An object that has a hash keeps it in its header.
void Builder::identityHash(Method& target, Node* object) {
  Node* status = add({.op = Op::kLoad,
                      .kind = Kind::kInt,
                      .variant = static_cast<uint8_t>(Access::kRaw),
                      .memoryType = BasicType::kInt,
                      .value = offsetof(Object, status)},
                     {object});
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

bool Builder::libraryIntrinsic(Method& target, Arguments arguments) {
  const std::string_view holder = target.holder->name;
  const auto is = [&](std::string_view className, std::string_view name) {
    return target.name() == name && holder == className;
  };
  if (holder == "java/lang/Class") return classIntrinsic(target, arguments);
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
