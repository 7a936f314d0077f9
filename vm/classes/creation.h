// The steps that make a Class of a class file (JVMS 5.3.5), in the order of their use.
#pragma once

#include <optional>

#include "vm/classes/loader.h"
#include "vm/concurrency/monitor.h"

namespace breve {

// Holds the monitor of a loader that is not parallel capable.
class LoaderLock {
 public:
  LoaderLock(Thread& thread, const Loader& loader);

 private:
  std::optional<Synchronized> monitor_;
};

// Whether the settings ask for this loader's class files to be checked.
bool isVerified(const Loader& loader);

// Like defineClass, but if another class has taken the name first, returns that and throws nothing.
Class& defineBootClass(Thread& thread, const Definition& definition);

// Makes a Class with only what its file says of itself: no supertypes or members yet.
Class& beginClass(const ClassFile& file, Digest content, Loader& loader, Arena& arena);

// Loads the direct supertypes, and checks that the class may have them.
void resolveSupertypes(Thread& thread, Class& type, Handle protectionDomain);
bool isReflectionAccessor(const Class& type);
// Fills in the display and the interface table. `interfaceNumber` gives an interface its hash, so
// no two should have the same.
void indexSupertypes(Class& type, int32_t interfaceNumber = 0);
int32_t takeInterfaceNumber();

// The digest of a class in the JDK's image. Hashing the name is enough: each JDK has its own cache
// entries, and within one a name stands for one file.
inline Digest contentOfImageClass(std::string_view name) { return Digest::of(name); }
Digest identityOf(const Class& type);

// Makes the fields and methods.
void createMembers(Class& type);
void createMethods(Class& type);

// Made at first use.
ClassHistory& historyOf(Class& type);

// Sets the offsets of instance fields, and all that the collector must know of an instance.
void layOutInstances(Class& type);
// Sets the offsets of static fields, in the mirror. java.lang.Class must have been laid out.
void layOutStatics(Class& type);

// Runs indexSupertypes, createMembers and layOutInstances, and sets the identity. Not a safepoint.
void completeClass(Class& type, int32_t interfaceNumber);
void checkFinalMethods(Thread& thread, const Class& type);

// False until java.lang.Class is loaded.
inline bool canMakeMirrors() { return mirroredClassOffset != 0; }
// The caller must keep the mirror reachable.
Object* createMirror(Thread& thread, Class& type);

// Makes the primitive types and their array classes.
void createPrimitiveClasses(Thread& thread);

}  // namespace breve
