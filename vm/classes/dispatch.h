// Selecting the method that a call runs (JVMS 5.4.6), by table.
#pragma once

#include "vm/classes/class.h"

namespace breve {

// Never a safepoint. Null only if `resolved` is an interface's and the receiver lacks that
// interface. Any other failure selects a Method whose kind makes calling it throw.
inline Method* selectMethod(const Class& receiver, Method& resolved) {
  if (resolved.slot == Method::kNoSlot) return &resolved;
  if (!resolved.holder->isInterface()) return receiver.vtable.get()[resolved.slot];
  const InterfaceEntry* entry = receiver.findInterface(*resolved.holder);
  return entry == nullptr ? nullptr : entry->methods.get()[resolved.slot].get();
}

// IncompatibleClassChangeError for a receiver that does not implement `interface`.
[[noreturn]] void throwNotImplemented(Thread& thread, const Class& receiver,
                                      const Class& interface);

// The error for a method of kind kAbstract, kConflictingDefaults or kNotPublic.
[[noreturn]] void throwUncallable(Thread& thread, const Class& receiver, const Method& selected);

// selectMethod for callers in C++: throws where that gives null.
Method& selectOrThrow(Thread& thread, const Class& receiver, Method& resolved);

}  // namespace breve
