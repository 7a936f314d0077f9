#include "vm/model/class.h"

#include <fmt/core.h>

#include "vm/classfile/spelling.h"

namespace breve {

bool Class::isSubtypeBeyondDisplay(const Class& other) const {
  if (other.isInterface()) return findInterface(other) != nullptr;
  if (other.isArray()) return isArray() && component->isSubtypeOf(*other.component.get());
  for (const Class* type = this; type->depth == kDisplaySize; type = type->superclass) {
    if (type == &other) return true;
  }
  return false;
}

const Class& Class::element() const {
  const Class* type = this;
  while (type->isArray()) type = type->component;
  return *type;
}

std::string Class::externalName() const {
  std::string external = dottedName(name);
  if (element().isHidden) external[external.rfind('+')] = '/';
  return external;
}

std::string Class::descriptor() const {
  if (isPrimitive()) return {descriptorLetter(basicType)};
  return isArray() ? std::string(name) : fmt::format("L{};", name);
}

std::string_view Class::packageName() const { return packageOf(element().name); }

}  // namespace breve
