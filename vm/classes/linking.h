// Linking (JVMS 5.4) and initialization (JVMS 5.5).
#pragma once

#include "vm/model/class.h"

namespace breve {

// Verifies the class and builds its dispatch tables, supertypes first. Does nothing if it is
// linked.
void link(Thread& thread, Class& type);

// Verifies another file of the same class. Throws ClassFileError, or what loading a class throws.
void verifyVersion(Thread& thread, Class& type, const ClassFile& file);

// The last step of linking, which several threads may take. The first announces it.
void markLinked(Thread& thread, Class& type);

void runInitialization(Thread& thread, Class& type);

// Returns when the class is initialized, or is being initialized by this thread.
inline void initialize(Thread& thread, Class& type) {
  if (!type.isInitialized()) runInitialization(thread, type);
}

// What `new` does before it allocates: throws InstantiationError, or initializes the class.
void prepareToInstantiate(Thread& thread, Class& type);

}  // namespace breve
