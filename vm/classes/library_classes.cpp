// Finds and prepares the classes that vm/library names.
#include "vm/classes/dispatch.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/library/upcalls.h"

namespace breve {

Class* findLibraryClass(std::string_view name) { return Loader::boot().findLoaded(name); }

Class& loadLibraryClass(Thread& thread, std::string_view name) {
  return loadClass(thread, Loader::boot(), name);
}

void initializeLibraryClass(Thread& thread, Class& type) { initialize(thread, type); }

Class& libraryArrayClass(Thread& thread, Class& component) {
  return arrayClassOf(thread, component);
}

Method& selectLibraryMethod(Thread& thread, const Class& receiver, Method& resolved) {
  return selectOrThrow(thread, receiver, resolved);
}

}  // namespace breve
