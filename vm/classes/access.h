// Access control (JVMS 5.4.4), and the words in which errors say where a class is.
#pragma once

#include <string>

#include "vm/model/class.h"

namespace breve {

// The same run-time package (JVMS 5.3).
bool inSamePackage(const Class& first, const Class& second);

// Whether a method of `subclass` directly overrides the virtual method of the same signature.
inline bool canOverride(const Class& subclass, const Method& inherited) {
  return !inherited.flags.isPackagePrivate() || inSamePackage(subclass, *inherited.holder.get());
}

// Not a safepoint.
bool canAccess(const Class& accessor, const Class& type);
// Throws IllegalAccessError.
void checkClassAccess(Thread& thread, const Class& accessor, const Class& type);
// `referenced` is the class that the reference names. May load nest hosts.
bool canAccess(Thread& thread, Class& accessor, const Class& referenced, const Member& member);

// "a.B is in unnamed module of loader 'app'"
std::string describePlace(const Class& type);
// The same for two classes, in one clause if they share a module.
std::string describePlaces(const Class& first, const Class& second);
// Why modules keep `accessor` from the public class `type`.
std::string describeModuleRefusal(const Class& accessor, const Class& type);

// What checkcast throws, with HotSpot's message.
Object* newClassCast(Thread& thread, const Class& actual, const Class& wanted);

}  // namespace breve
