#include "vm/classes/dispatch.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/objects/exceptions.h"

namespace breve {

InterfaceMethods maximallySpecific(const Class& type, const Signature& signature) {
  const auto hides = [](const Method* method, const Method* other) {
    return method->holder->findInterface(*other->holder.get()) != nullptr;
  };
  std::vector<Method*> maximal;
  type.forEachInterface([&](const Class& interface) {
    Method* candidate = interface.findMethod(signature);
    if (candidate == nullptr || !candidate->isVirtual()) return;
    if (std::ranges::any_of(maximal, [&](const Method* known) { return hides(known, candidate); }))
      return;
    std::erase_if(maximal, [&](const Method* known) { return hides(candidate, known); });
    maximal.push_back(candidate);
  });
  // The order of the interface table depends on what else is loaded.
  std::ranges::sort(maximal, {}, [](const Method* method) { return method->holder->name; });

  const auto isAbstract = [](const Method* method) { return method->flags.isAbstract(); };
  const auto abstract = std::ranges::find_if(maximal, isAbstract);
  Method* anyAbstract = abstract == maximal.end() ? nullptr : *abstract;
  std::erase_if(maximal, isAbstract);
  return {std::move(maximal), anyAbstract};
}

void throwNotImplemented(Thread& thread, const Class& receiver, const Class& interface) {
  raise(thread, library::incompatibleClassChangeError,
        fmt::format("Class {} does not implement the requested interface {}",
                    receiver.externalName(), interface.externalName()));
}

void throwConflictingDefaults(Thread& thread, const Class& type, const Signature& signature) {
  std::string message = "Conflicting default methods:";
  for (const Method* method : maximallySpecific(type, signature).defaults) {
    message += fmt::format(" {}.{}", method->holder->name, signature.name);
  }
  raise(thread, library::incompatibleClassChangeError, message);
}

Method& selectOrThrow(Thread& thread, const Class& receiver, Method& resolved) {
  Method* selected = selectMethod(receiver, resolved);
  if (selected == nullptr) throwNotImplemented(thread, receiver, *resolved.holder.get());
  return *selected;
}

}  // namespace breve
