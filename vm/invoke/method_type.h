// Descriptors, to and from the Class and MethodType objects that stand for them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/model/class.h"

namespace breve {

// A method descriptor whose classes are loaded, and accessible to the class that names it.
struct MethodType {
  std::string_view descriptor;
  std::vector<Class*> parameters;
  Class* result = nullptr;
};

MethodType resolveMethodType(Thread& thread, Class& accessor, std::string_view descriptor);

// A Class[].
Array* newMirrorArray(Thread& thread, std::span<Class* const> types);

// JVMS 5.4.3.5: a MethodType for a method descriptor, or a Class for a field descriptor.
// Every class that it names must be accessible to `accessor`.
Object* resolveDescriptor(Thread& thread, Class& accessor, std::string_view descriptor);

// Takes a MethodType, a Class or a descriptor in a String. Not a safepoint.
std::string descriptorOf(Object* type);

}  // namespace breve
