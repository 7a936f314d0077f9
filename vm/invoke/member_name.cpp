#include "vm/invoke/member_name.h"

#include <string>

#include "vm/base/no_safepoint.h"
#include "vm/classes/linking.h"
#include "vm/classes/resolution.h"
#include "vm/classes/signature_polymorphism.h"
#include "vm/invoke/linkage.h"
#include "vm/invoke/method_type.h"
#include "vm/invoke/primitives.h"
#include "vm/model/trusted_finals.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

namespace breve {
namespace {

bool refersToField(ReferenceKind kind) { return kind <= ReferenceKind::kPutStatic; }

Opcode invokeOpcodeOf(ReferenceKind kind) {
  switch (kind) {
    case ReferenceKind::kInvokeVirtual: return Opcode::kInvokevirtual;
    case ReferenceKind::kInvokeStatic: return Opcode::kInvokestatic;
    case ReferenceKind::kInvokeInterface: return Opcode::kInvokeinterface;
    default: return Opcode::kInvokespecial;
  }
}

// The cheapest kind of call that reaches the right method.
ReferenceKind naturalKindOf(const Method& method) {
  if (method.flags.isStatic()) return ReferenceKind::kInvokeStatic;
  if (method.flags.isPrivate() || method.flags.isFinal() || method.holder->flags.isFinal() ||
      method.isConstructor()) {
    return ReferenceKind::kInvokeSpecial;
  }
  return method.holder->isInterface() ? ReferenceKind::kInvokeInterface
                                      : ReferenceKind::kInvokeVirtual;
}

void setTarget(Handle memberName, const Class& type, Member& member, ReferenceKind kind,
               uint32_t flags) {
  flags |= member.flags.bits | static_cast<uint32_t>(kind) << MemberNameFlags::kReferenceKindShift;
  library::memberNameClass.set(memberName, type.mirror);
  library::memberNameFlags.set(memberName, flags);
  library::memberNameTarget.set(memberName, nearAddress(&member));
  // The library shares a resolved MemberName through plain fields, such as LambdaForm.vmentry.
  std::atomic_thread_fence(std::memory_order_release);
}

void setMethod(Handle memberName, const Class& type, Method& method, ReferenceKind kind) {
  uint32_t flags =
      method.isConstructor() ? MemberNameFlags::kIsConstructor : MemberNameFlags::kIsMethod;
  if (method.hints.has(Hint::kCallerSensitive)) flags |= MemberNameFlags::kCallerSensitive;
  setTarget(memberName, type, method, kind, flags);
}

// Records what a reference of the `requested` kind to a member of `type` was linked to.
void setLinked(Handle memberName, ReferenceKind requested, const Class& type, Member& member) {
  if (refersToField(requested)) {
    describeField(memberName, static_cast<Field&>(member), requested >= ReferenceKind::kPutField);
    return;
  }
  auto& method = static_cast<Method&>(member);
  const ReferenceKind kind =
      requested == ReferenceKind::kInvokeSpecial ? requested : naturalKindOf(method);
  if (kind == ReferenceKind::kInvokeInterface && requested == ReferenceKind::kInvokeVirtual) {
    // A class inherits it from an interface. The library wants a virtual method of that class.
    setMethod(memberName, type, method, requested);
  } else {
    setMethod(memberName, *method.holder, method, kind);
  }
}

Method& linkMethodMember(Thread& thread, Class* accessor, ReferenceKind kind, Class& type,
                         const NameAndType& method) {
  if (isSignaturePolymorphic(type.name, method.name)) {
    // Only a primitive is one method. The library makes invokers for the others.
    Method* primitive = findPrimitive(thread, method);
    if (primitive == nullptr) throwNoSuchMethod(thread, type, method);
    return *primitive;
  }
  const Opcode opcode = invokeOpcodeOf(kind);
  const bool namesConstructor = opcode == Opcode::kInvokespecial && method.name == "<init>";
  if (method.name.starts_with('<') && !namesConstructor) throwNoSuchMethod(thread, type, method);
  return *linkCall(thread, accessor, type, method, opcode).method;
}

// Spares a speculative search the cost of an exception. The library looks for many adapters among
// those that it ships, and spins the ones that are missing.
bool isMissing(ReferenceKind kind, const Class& type, const NameAndType& member) {
  if (refersToField(kind)) return lookUpField(type, member.name, member.descriptor) == nullptr;
  return !isSignaturePolymorphic(type.name, member.name) &&
         lookUpMethod(type, member.name, member.descriptor) == nullptr;
}

}  // namespace

void describeMethod(Handle memberName, Method& method) {
  const NoSafepoint noSafepoint;
  setMethod(memberName, *method.holder, method, naturalKindOf(method));
}

void describeField(Handle memberName, Field& field, bool isSetter) {
  const NoSafepoint noSafepoint;
  ReferenceKind kind = isSetter ? ReferenceKind::kPutField : ReferenceKind::kGetField;
  if (field.flags.isStatic())
    kind = isSetter ? ReferenceKind::kPutStatic : ReferenceKind::kGetStatic;
  uint32_t flags = MemberNameFlags::kIsField;
  if (isTrustedFinal(field)) flags |= MemberNameFlags::kTrustedFinal;
  setTarget(memberName, *field.holder, field, kind, flags);
}

void expandMemberName(Thread& thread, Handle memberName) {
  const Member* member = memberOf(memberName.get());
  if (member == nullptr) raise(thread, library::internalError, "nothing to expand");
  if (library::memberNameClass.get(memberName) == nullptr) {
    library::memberNameClass.set(memberName, member->holder->mirror);
  }
  if (library::memberNameName.get(memberName) == nullptr) {
    library::memberNameName.set(memberName, internString(thread, member->name()));
  }
  if (library::memberNameType.get(memberName) == nullptr) {
    library::memberNameType.set(memberName, newString(thread, member->descriptor()));
  }
}

Member& linkMember(Thread& thread, Class* accessor, ReferenceKind kind, Class& type,
                   const NameAndType& member) {
  if (type.isPrimitive()) {
    raise(thread, refersToField(kind) ? library::noSuchFieldError : library::noSuchMethodError,
          member.name);
  }
  link(thread, type);
  if (!refersToField(kind)) return linkMethodMember(thread, accessor, kind, type, member);
  // The library checks the access to a field, and has its own words for a refusal.
  Field& field = linkField(thread, nullptr, type, member);
  if (accessor != nullptr) constrainField(thread, *accessor, field);
  return field;
}

bool resolveMemberName(Thread& thread, Handle memberName, Class* accessor, bool isSpeculative) {
  if (memberOf(memberName.get()) != nullptr) return true;
  const Rooted mirror(thread, library::memberNameClass.get(memberName));
  Object* nameString = library::memberNameName.get(memberName);
  Object* typeObject = library::memberNameType.get(memberName);
  if (!mirror || nameString == nullptr || typeObject == nullptr) {
    raise(thread, library::illegalArgumentException, "nothing to resolve");
  }
  const std::string name = toModifiedUtf8(nameString);
  const std::string descriptor = descriptorOf(typeObject);
  const NameAndType member{name, descriptor};
  const ReferenceKind kind = flagsOf(memberName).referenceKind();
  Class& type = classOfMirror(mirror.get());

  if (isSpeculative && isMissing(kind, type, member)) return false;
  try {
    setLinked(memberName, kind, type, linkMember(thread, accessor, kind, type, member));
    return true;
  } catch (const PendingException&) {
    if (!isSpeculative || !library::linkageError.isInstance(thread.pendingException)) throw;
    takeException(thread);
    return false;
  }
}

}  // namespace breve
