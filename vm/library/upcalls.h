// What the names of the class library ask of the folders above them.
#pragma once

#include <span>
#include <string_view>

#include "vm/model/class.h"

namespace breve {

// In vm/classes. Null if the boot loader has not loaded it. Not a safepoint.
Class* findLibraryClass(std::string_view name);
Class& loadLibraryClass(Thread& thread, std::string_view name);
void initializeLibraryClass(Thread& thread, Class& type);
Class& libraryArrayClass(Thread& thread, Class& component);
// The override that a call of `resolved` on such a receiver runs.
Method& selectLibraryMethod(Thread& thread, const Class& receiver, Method& resolved);

// Runs exactly `method`, in whichever tier has it. The caller has selected it and initialized its
// class. `arguments` is laid out as locals are, and is copied before the first safepoint.
// Throws what the method throws. In vm/interpreter.
Slot invoke(Thread& thread, Method& method, std::span<const Slot> arguments);

}  // namespace breve
