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

// defineClass, except that the class which took the name first is returned and is no error.
Class& defineBootClass(Thread& thread, const Definition& definition);

// A class that knows only what its file says of itself.
Class& beginClass(const ClassFile& file, Digest content, Loader& loader, Arena& arena);

// Loads the direct supertypes, and checks that the class may have them.
void resolveSupertypes(Thread& thread, Class& type, Handle protectionDomain);
bool isReflectionAccessor(const Class& type);
// Fills in the display and the interface table. No two interfaces should have the same number.
void indexSupertypes(Class& type, int32_t interfaceNumber = 0);
int32_t takeInterfaceNumber();

// All that is kept between runs belongs to one JDK, within which a name stands for one file.
inline Digest contentOfImageClass(std::string_view name) { return Digest::of(name); }
Digest identityOf(const Class& type);

// Makes the fields and methods.
void createMembers(Class& type);

// Sets the offsets of instance fields, and all that the collector must know of an instance.
void layOutInstances(Class& type);
// The same for the mirror. java.lang.Class is laid out.
void layOutStatics(Class& type);

// All of the steps above that follow the supertypes, but layOutStatics. Not a safepoint.
void completeClass(Class& type, int32_t interfaceNumber);
void checkFinalMethods(Thread& thread, const Class& type);

// False until java.lang.Class is loaded.
inline bool canMakeMirrors() { return mirroredClassOffset != 0; }
// The caller keeps it reachable.
Object* createMirror(Thread& thread, Class& type);

// Makes the primitive types and their array classes.
void createPrimitiveClasses(Thread& thread);

}  // namespace breve
