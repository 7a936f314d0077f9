// Finding the field or method that a reference names (JVMS 5.4.3.2 to 5.4.3.4), and checking it.
#include "vm/classes/member_resolution.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/classes/access.h"
#include "vm/classes/constraints.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/classes/signature_polymorphism.h"
#include "vm/classes/upcalls.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/thread.h"

namespace breve {
namespace {

bool inheritsField(const Class& interface, const Signature& signature) {
  bool found = false;
  interface.forEachInterface(
      [&](const Class& super) { found = found || super.findField(signature) != nullptr; });
  return found;
}

[[noreturn]] void throwChanged(Thread& thread, std::string_view message) {
  raise(thread, library::incompatibleClassChangeError, message);
}

std::string_view restriction(const Member& member) {
  if (member.flags.isPrivate()) return "private ";
  return member.flags.isProtected() ? "protected " : "";
}

void constrain(Thread& thread, const Class& accessor, const Member& member,
               std::string_view action) {
  if (const auto violation = imposeConstraints(accessor, member, action))
    raise(thread, library::linkageError, *violation);
}

void checkMethodAccess(Thread& thread, Class& accessor, const Class& type, const Method& method) {
  // JLS 10.7: an array's clone is public.
  if ((type.isArray() && method.name() == "clone") || canAccess(thread, accessor, type, method))
    return;
  raise(thread, library::illegalAccessError,
        fmt::format("class {} tried to access {}{}method '{}' ({})", accessor.externalName(),
                    method.flags.isAbstract() ? "abstract " : "", restriction(method),
                    method.sourceName(), describePlaces(accessor, *method.holder.get())));
}

void checkReferencedKind(Thread& thread, const Class& type, Opcode opcode) {
  if (opcode == Opcode::kInvokevirtual && type.isInterface()) {
    throwChanged(thread,
                 fmt::format("Found interface {}, but class was expected", type.externalName()));
  }
  if (opcode == Opcode::kInvokeinterface && !type.isInterface()) {
    throwChanged(thread,
                 fmt::format("Found class {}, but interface was expected", type.externalName()));
  }
}

void checkStaticness(Thread& thread, const Method& method, Opcode opcode) {
  if (method.flags.isStatic() == (opcode == Opcode::kInvokestatic)) return;
  const std::string_view expected = opcode == Opcode::kInvokestatic ? "Expected static method"
                                    : opcode == Opcode::kInvokevirtual
                                        ? "Expecting non-static method"
                                        : "Expected instance not static method";
  throwChanged(thread, fmt::format("{} '{}'", expected, method.sourceName()));
}

// The declaration of the signature-polymorphic method that the reference names, or null.
Method* findPolymorphic(const Class& type, const NameAndType& method) {
  const std::string_view name = method.name;
  for (const Class* holder = &type; holder != nullptr && holder->loader->isBoot();
       holder = holder->superclass) {
    if (!isSignaturePolymorphic(holder->name, name)) {
      // VarHandle's subclasses have ordinary methods of the same names.
      if (holder->findMethod(name, method.descriptor) != nullptr) return nullptr;
      continue;
    }
    const auto found = std::ranges::find(holder->methods, name, &Method::name);
    if (found != holder->methods.end()) return &*found;
  }
  return nullptr;
}

void checkDirectSuperinterface(Thread& thread, const Class& caller, const Class& type,
                               const Method& method) {
  if (&caller == &type || caller.isReflectionAccessor) return;
  if (std::ranges::any_of(caller.interfaces, [&](const Class* direct) { return direct == &type; }))
    return;
  throwChanged(
      thread,
      fmt::format("Interface method reference: '{}', is in an indirect superinterface of {}",
                  sourceMethodName(type.name, method.name(), method.descriptor()),
                  caller.externalName()));
}

// Unlike resolution, this search passes over static methods. `type` is known to inherit at least
// one instance method of that signature.
Method* lookUpInstanceMethod(const Class& type, const Signature& signature) {
  for (const Class* holder = &type; holder != nullptr; holder = holder->superclass) {
    Method* method = holder->findMethod(signature);
    if (method != nullptr && !method->flags.isStatic()) return method;
  }
  return maximallySpecific(type, signature).best();
}

// JVMS 6.5, invokespecial
CallTarget selectSpecial(Thread& thread, Class* caller, const Class& type, Method& resolved) {
  if (resolved.isConstructor()) return {.method = &resolved};
  const Class* start = &type;
  Method* selected = &resolved;
  if (caller != nullptr && type.isInterface()) {
    checkDirectSuperinterface(thread, *caller, type, resolved);
  } else if (caller != nullptr && caller != &type && caller->superclass != &type &&
             caller->isSubtypeOf(type)) {
    start = caller->superclass;
    selected = lookUpInstanceMethod(*start, resolved.signature());
    // A private method overrides nothing, so no constraint ties its types to the resolved one's.
    if (selected != &resolved) constrain(thread, *caller, *selected, "selecting method");
  }
  if (selected->holder != start && selected->holder->isInterface() &&
      maximallySpecific(*start, selected->signature()).conflict()) {
    throwConflictingDefaults(thread, *start, selected->signature());
  }
  if (selected->flags.isAbstract())
    raise(thread, library::abstractMethodError, fmt::format("'{}'", selected->sourceName()));
  return {.method = selected,
          .requiredInterface = caller != nullptr && caller->isInterface() ? caller : nullptr};
}

}  // namespace

Field* lookUpField(const Class& type, std::string_view name, std::string_view descriptor) {
  const Signature signature{name, descriptor};
  // The order is depth first, but the search enters only an interface that leads to the field.
  for (const Class* holder = &type; holder != nullptr;) {
    if (Field* field = holder->findField(signature)) return field;
    const auto leading = std::ranges::find_if(holder->interfaces, [&](const Class* interface) {
      return inheritsField(*interface, signature);
    });
    holder = leading != holder->interfaces.end() ? *leading : holder->superclass;
  }
  return nullptr;
}

Method* lookUpMethod(const Class& type, std::string_view name, std::string_view descriptor) {
  const Signature signature{name, descriptor};
  if (Method* own = type.findMethod(signature)) return own;
  if (name.starts_with('<')) return nullptr;
  for (const Class* holder = type.superclass; holder != nullptr; holder = holder->superclass) {
    Method* method = holder->findMethod(signature);
    if (method == nullptr) continue;
    if (!type.isInterface() || (method->flags.isPublic() && !method->flags.isStatic()))
      return method;
  }
  return maximallySpecific(type, signature).best();
}

void throwNoSuchMethod(Thread& thread, const Class& type, const NameAndType& method) {
  raise(thread, library::noSuchMethodError,
        fmt::format("'{}'", sourceMethodName(type.name, method.name, method.descriptor)));
}

Field& linkField(Thread& thread, Class* accessor, Class& type, const NameAndType& field) {
  Field* found = lookUpField(type, field.name, field.descriptor);
  if (found == nullptr || found->isInjected()) raise(thread, library::noSuchFieldError, field.name);
  if (accessor == nullptr) return *found;
  const Class& holder = *found->holder.get();
  if (!canAccess(thread, *accessor, type, *found)) {
    raise(thread, library::illegalAccessError,
          fmt::format("class {} tried to access {}field {}.{} ({})", accessor->externalName(),
                      restriction(*found), holder.externalName(), field.name,
                      describePlaces(*accessor, holder)));
  }
  constrainField(thread, *accessor, *found);
  return *found;
}

void constrainField(Thread& thread, const Class& accessor, const Field& field) {
  constrain(thread, accessor, field, "resolving field");
}

CallTarget targetOfCall(Thread& thread, Class* caller, Class& type, Method& resolved,
                        Opcode opcode) {
  checkReferencedKind(thread, type, opcode);
  checkStaticness(thread, resolved, opcode);
  if (opcode == Opcode::kInvokestatic) return {.method = &resolved};
  if (opcode == Opcode::kInvokespecial) return selectSpecial(thread, caller, type, resolved);

  const bool isDispatched =
      resolved.isVirtual() && !resolved.flags.isFinal() && !resolved.holder->flags.isFinal();
  if (isDispatched) link(thread, *resolved.holder.get());  // which gives the method its slot
  return {.method = &resolved,
          .isDispatched = isDispatched,
          .requiredInterface = opcode == Opcode::kInvokeinterface ? &type : nullptr};
}

ResolvedMethod resolveMethod(Thread& thread, Class* accessor, Class& type,
                             const NameAndType& method, Opcode opcode) {
  checkReferencedKind(thread, type, opcode);
  Method* polymorphic = findPolymorphic(type, method);
  Method* found =
      polymorphic != nullptr ? polymorphic : lookUpMethod(type, method.name, method.descriptor);
  if (found == nullptr) throwNoSuchMethod(thread, type, method);
  if (accessor != nullptr) {
    checkMethodAccess(thread, *accessor, type, *found);
    constrain(thread, *accessor, *found, "resolving method");
  }
  if (polymorphic != nullptr) checkStaticness(thread, *found, opcode);
  return {*found, polymorphic != nullptr};
}

CallTarget linkCall(Thread& thread, Class* accessor, Class& type, const NameAndType& method,
                    Opcode opcode) {
  const auto [found, isPolymorphic] = resolveMethod(thread, accessor, type, method, opcode);
  if (!isPolymorphic) return targetOfCall(thread, accessor, type, found, opcode);
  Class& holder = *found.holder.get();
  return linkPolymorphicCall(thread, accessor != nullptr ? *accessor : holder, holder, method);
}

}  // namespace breve
