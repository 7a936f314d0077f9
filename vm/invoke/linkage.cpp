#include "vm/invoke/linkage.h"

#include <fmt/core.h>

#include "vm/classes/kept_objects.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/classes/signature_polymorphism.h"
#include "vm/classes/upcalls.h"
#include "vm/concurrency/stack_check.h"
#include "vm/invoke/member_name.h"
#include "vm/invoke/method_type.h"
#include "vm/invoke/primitives.h"
#include "vm/invoke/shortcuts.h"
#include "vm/library/bootstrap_names.h"
#include "vm/library/core_names.h"
#include "vm/library/invoke_names.h"
#include "vm/objects/boxes.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

namespace breve {
namespace {

// What the library answered to a request to link: an adapter, and an appendix in a one-element
// array. A call with too many arguments to take one more gets an adapter of its own and no
// appendix.
CallTarget adopt(Thread& thread, Class& caller, Handle adapter, Handle appendixBox) {
  CallTarget target{.method = &targetOfMember(adapter.get())};
  Class& holder = *target.method->holder;
  initialize(thread, holder);
  if (!outlives(holder, caller)) keepWithClass(thread, caller, Rooted(thread, holder.mirror));
  const Rooted appendix(thread, appendixBox.array()->at(0));
  if (appendix) target.appendix = keepWithClass(thread, caller, appendix);
  return target;
}

Object* resolveBoxed(Thread& thread, Class& owner, PoolIndex index) {
  return box(thread, owner.file->typeOfConstant(index), resolveConstant(thread, owner, index));
}

// In the form that takes the library's shortest path: null for none, a lone argument as itself
// where that is not ambiguous, and otherwise an Object[].
Object* resolveStaticArguments(Thread& thread, Class& owner, std::span<const PoolIndex> indices) {
  if (indices.empty()) return nullptr;
  const Rooted arguments(thread,
                         library::object.newArray(thread, static_cast<int32_t>(indices.size())));
  for (size_t i = 0; i < indices.size(); ++i) {
    Object* argument = resolveBoxed(thread, owner, indices[i]);
    if (indices.size() == 1 && argument != nullptr && !argument->type->isArray()) return argument;
    arguments.array()->put(i, argument);
  }
  return arguments.get();
}

// JVMS 5.4.3.6: what is not an Error is wrapped.
template <typename Attempt>
auto asBootstrap(Thread& thread, Attempt attempt) {
  checkStack(thread);  // a constant may be among its own arguments
  try {
    return attempt();
  } catch (const PendingException&) {
    if (library::error.isInstance(thread.pendingException)) throw;
  }
  const Rooted cause(thread, takeException(thread));
  raise(thread, library::bootstrapMethodError, "bootstrap method initialization exception", cause);
}

// For a Dynamic or InvokeDynamic entry. `extra` ends the arguments of the upcall.
template <typename... Extra>
Object* runBootstrap(Thread& thread, Class& owner, PoolIndex index,
                     const library::BootstrapUpcall& upcall, const Extra&... extra) {
  const BootstrapMethod bootstrap = owner.file->bootstrapMethod(index);
  const NameAndType wanted = owner.file->nameAndType(index);
  return asBootstrap(thread, [&] {
    const Rooted caller(thread, owner.self().mirror);
    const Rooted handle(thread, resolveBoxed(thread, owner, bootstrap.handle));
    const Rooted name(thread, internString(thread, wanted.name));
    const Rooted type(thread, resolveDescriptor(thread, owner.self(), wanted.descriptor));
    const Rooted arguments(thread, resolveStaticArguments(thread, owner, bootstrap.arguments));
    return upcall.call(thread, caller, static_cast<int32_t>(index), handle, name, type, arguments,
                       extra...);
  });
}

// Only the boot loader can define a class in java.lang.invoke, so the names are enough.
bool refersTo(const ClassFile& file, PoolIndex handle, const library::bootstrap::Name& known) {
  const auto [kind, member] = file.methodHandle(handle);
  const NameAndType method = file.nameAndType(member);
  return kind == ReferenceKind::kInvokeStatic && file.tag(member) == ConstantTag::kMethod &&
         file.className(file.memberClass(member)) == known.holder &&
         method.name == known.method.name && method.descriptor == known.method.descriptor;
}

std::optional<CallTarget> takeShortcut(Thread& thread, Class& caller, PoolIndex index) {
  namespace known = library::bootstrap;
  const ClassFile& file = *caller.file;
  const BootstrapMethod bootstrap = file.bootstrapMethod(index);
  const DynamicSite site{caller, file.nameAndType(index), bootstrap.arguments};
  if (parameterSlots(site.wanted.descriptor) > kMostShortcutSlots) return std::nullopt;
  if (refersTo(file, bootstrap.handle, known::kConcatenation))
    return linkConcatenation(thread, site);
  const bool hasFlags = refersTo(file, bootstrap.handle, known::kLambdaWithFlags);
  if (!hasFlags && !refersTo(file, bootstrap.handle, known::kLambda)) return std::nullopt;
  return linkLambda(thread, site, hasFlags);
}

// JVMS 5.4.3.3 and 5.4.3.4, step 1. The library cannot check it, since it never sees the tag.
void checkReferenceTag(Thread& thread, const Class& owner, PoolIndex member, const Class& type) {
  const ConstantTag tag = owner.file->tag(member);
  if (tag == ConstantTag::kField || (tag == ConstantTag::kInterfaceMethod) == type.isInterface()) {
    return;
  }
  raise(thread, library::incompatibleClassChangeError,
        fmt::format("Inconsistent constant pool data in classfile for class {}. Method '{}' at "
                    "index {} should be CONSTANT_{}MethodRef",
                    owner.name, owner.file->nameAndType(member).name, static_cast<int>(member),
                    type.isInterface() ? "Interface" : ""));
}

Object* buildMethodHandle(Thread& thread, Class& owner, PoolIndex index) {
  const MethodHandleConstant constant = owner.file->methodHandle(index);
  const NameAndType member = owner.file->nameAndType(constant.member);
  Class& referenced = resolveClass(thread, owner, owner.file->memberClass(constant.member));
  checkReferenceTag(thread, owner, constant.member, referenced);
  const Rooted type(thread, resolveDescriptor(thread, owner.self(), member.descriptor));
  // The library links it again, but would report a failure as an error of another class.
  if (!isSignaturePolymorphic(referenced.name, member.name)) {
    linkMember(thread, &owner.self(), constant.kind, referenced, member);
  }
  const Rooted caller(thread, owner.self().mirror);
  const Rooted holder(thread, referenced.mirror);
  const Rooted name(thread, internString(thread, member.name));
  return library::linkMethodHandleConstant.call<Object*>(
      thread, caller, static_cast<int32_t>(constant.kind), holder, name, type);
}

}  // namespace

CallTarget linkPolymorphicCall(Thread& thread, Class& caller, Class& holder,
                               const NameAndType& method) {
  if (Method* primitive = findPrimitive(thread, method)) return {.method = primitive};
  const Rooted callerMirror(thread, caller.self().mirror);
  const Rooted holderMirror(thread, holder.mirror);
  const Rooted name(thread, internString(thread, method.name));
  const Rooted type(thread, resolveDescriptor(thread, caller.self(), method.descriptor));
  const Rooted appendixBox(thread, library::object.newArray(thread, 1));
  const Rooted adapter(
      thread, library::linkMethod.call<Object*>(thread, callerMirror,
                                                static_cast<int32_t>(ReferenceKind::kInvokeVirtual),
                                                holderMirror, name, type, appendixBox));
  return adopt(thread, caller, adapter, appendixBox);
}

CallTarget linkDynamicCall(Thread& thread, Class& caller, PoolIndex index) {
  const auto shortcut = asBootstrap(thread, [&] { return takeShortcut(thread, caller, index); });
  if (shortcut) return *shortcut;
  const Rooted appendixBox(thread, library::object.newArray(thread, 1));
  const Rooted adapter(thread,
                       runBootstrap(thread, caller, index, library::linkCallSite, appendixBox));
  return adopt(thread, caller, adapter, appendixBox);
}

Object* buildInvokeConstant(Thread& thread, Class& owner, PoolIndex index) {
  switch (owner.file->tag(index)) {
    case ConstantTag::kMethodType:
      return resolveDescriptor(thread, owner.self(), owner.file->text(index));
    case ConstantTag::kMethodHandle: return buildMethodHandle(thread, owner, index);
    default: return runBootstrap(thread, owner, index, library::linkDynamicConstant);
  }
}

}  // namespace breve
