#include "vm/library/names.h"

#include <fmt/core.h>

#include "vm/base/fatal.h"
#include "vm/base/no_safepoint.h"
#include "vm/heap/heap.h"

namespace breve {

Class* LibraryClass::ifLoaded() const {
  const NoSafepoint noSafepoint;
  Class* found = class_.load(std::memory_order_acquire);
  if (found != nullptr) return found;
  found = findLibraryClass(name_);
  if (found != nullptr) class_.store(found, std::memory_order_release);
  return found;
}

Class& LibraryClass::load(Thread& thread) const {
  thread.assertMayReachSafepoint();
  Class* found = ifLoaded();
  return found != nullptr ? *found : loadLibraryClass(thread, name_);
}

Class& LibraryClass::initialized(Thread& thread) const {
  Class& type = load(thread);
  if (!type.isInitialized()) initializeLibraryClass(thread, type);
  return type;
}

bool LibraryClass::isInstance(Object* object) const {
  const NoSafepoint noSafepoint;
  if (object == nullptr) return false;
  const Class* type = ifLoaded();
  return type != nullptr && object->type->isSubtypeOf(*type);
}

Object* LibraryClass::allocate(Thread& thread) const {
  return newInstance(thread, initialized(thread));
}

Array* LibraryClass::newArray(Thread& thread, int32_t length) const {
  return breve::newArray(thread, libraryArrayClass(thread, load(thread)), length);
}

uint32_t findFieldOffset(const LibraryClass& holder, std::string_view name) {
  if (const Class* type = holder.ifLoaded()) {
    for (const Field& field : type->fields) {
      if (field.name() == name) return field.offset;
    }
  }
  fatal(fmt::format("the class library has no loaded field {}.{}", holder.name(), name));
}

Method& LibraryMethod::get(Thread& thread) const {
  const Class& type = holder_.initialized(thread);
  Method* found = method_.load(std::memory_order_acquire);
  if (found != nullptr) return *found;
  found = type.findMethod(name_, descriptor_);
  if (found == nullptr) {
    fatal(fmt::format("the class library has no method {}.{}{}", type.name, name_, descriptor_));
  }
  method_.store(found, std::memory_order_release);
  return *found;
}

}  // namespace breve
