// Selecting the method that a call runs (JVMS 5.4.6), by table.
#pragma once

#include <vector>

#include "vm/base/no_safepoint.h"
#include "vm/model/class.h"

namespace breve {

// Never a safepoint. Null only if `resolved` is an interface's and the receiver lacks that
// interface. Any other failure selects a Method whose kind makes calling it throw.
inline Method* selectMethod(const Class& receiver, Method& resolved) {
  const NoSafepoint noSafepoint;
  if (resolved.slot == Method::kNoSlot) return &resolved;
  if (!resolved.holder->isInterface()) return receiver.vtable.get()[resolved.slot];
  const InterfaceEntry* entry = receiver.findInterface(*resolved.holder);
  return entry == nullptr ? nullptr : entry->methods.get()[resolved.slot].get();
}

// IncompatibleClassChangeError for a receiver that does not implement `interface`.
[[noreturn]] void throwNotImplemented(Thread& thread, const Class& receiver,
                                      const Class& interface);

// selectMethod for callers in C++: throws where that gives null.
Method& selectOrThrow(Thread& thread, const Class& receiver, Method& resolved);

// The maximally specific superinterface methods (JVMS 5.4.3.3).
struct InterfaceMethods {
  std::vector<Method*> defaults;
  Method* anyAbstract = nullptr;

  bool conflict() const { return defaults.size() > 1; }
  // Null if there is none at all.
  Method* best() const { return defaults.empty() ? anyAbstract : defaults.front(); }
};
InterfaceMethods maximallySpecific(const Class& type, const Signature& signature);

// IncompatibleClassChangeError for a class that inherits several default methods.
[[noreturn]] void throwConflictingDefaults(Thread& thread, const Class& type,
                                           const Signature& signature);

// Numbers the methods of a class whose supertypes are linked, and builds its tables. Not a
// safepoint: throws ClassFileError if an override breaks a loader constraint.
void buildDispatchTables(Class& type);

// For a class other than Object that has gained or lost the `changed` methods, and for its
// subtypes. The world is stopped.
void rebuildDispatchTables(Class& type, std::span<Method* const> changed);

}  // namespace breve
