// How classes relate by their InnerClasses, EnclosingMethod, NestMembers and PermittedSubclasses
// attributes. Each function takes any class, and gives what the native of java.lang.Class does.
#pragma once

#include "vm/model/class.h"

namespace breve::runtime {

// Null unless it is a member class.
Object* declaringClass(Thread& thread, Class& type);
Array* declaredClasses(Thread& thread, Class& type);
// Null for a top-level or anonymous class.
Object* simpleBinaryName(Thread& thread, Class& type);
// The class, name and descriptor, of which the last two may be null; or null.
Array* enclosingMethod(Thread& thread, Class& type);

// These leave out the classes that cannot be loaded.
Array* nestMembers(Thread& thread, Class& type);
// Null unless it is sealed.
Array* permittedSubclasses(Thread& thread, Class& type);

}  // namespace breve::runtime
