#include "vm/classes/source_modifiers.h"

namespace breve {

std::optional<InnerClassInfo> ownInnerClassEntry(const Class& type) {
  if (type.file == nullptr) return std::nullopt;
  for (const InnerClassInfo& entry : type.file->innerClasses()) {
    if (entry.inner != PoolIndex::kNone && type.file->className(entry.inner) == type.file->name()) {
      return entry;
    }
  }
  return std::nullopt;
}

uint16_t sourceModifiers(const Class& type) {
  constexpr uint16_t kUninstantiable = AccessFlags::kAbstract | AccessFlags::kFinal;
  constexpr uint16_t kAccess =
      AccessFlags::kPublic | AccessFlags::kProtected | AccessFlags::kPrivate;
  if (type.isArray()) return (sourceModifiers(type.element()) & kAccess) | kUninstantiable;
  const std::optional<InnerClassInfo> entry = ownInnerClassEntry(type);
  return (entry ? entry->flags : type.flags).bits & ~(AccessFlags::kSuper | AccessFlags::kModule);
}

}  // namespace breve
