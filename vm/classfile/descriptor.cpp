#include "vm/classfile/descriptor.h"

#include <algorithm>
#include <array>

namespace breve {

std::string dottedName(std::string_view internalName) {
  std::string name(internalName);
  std::ranges::replace(name, '/', '.');
  return name;
}

std::string sourceTypeName(std::string_view fieldDescriptor) {
  static constexpr std::array<std::string_view, 10> kKeywords = {
      "boolean", "char", "float", "double", "byte", "short", "int", "long", "", "void"};
  const size_t dimensions = fieldDescriptor.find_first_not_of('[');
  const std::string_view element = fieldDescriptor.substr(dimensions);
  const BasicType type = basicTypeOf(element[0]);
  std::string name;
  if (type == BasicType::kReference) {
    name = dottedName(element.substr(1, element.size() - 2));
  } else {
    name = kKeywords[static_cast<size_t>(type) - static_cast<size_t>(BasicType::kBoolean)];
  }
  for (size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

std::string sourceMethodName(std::string_view className, std::string_view name,
                             std::string_view descriptor) {
  std::string parameters;
  const std::string_view result = forEachParameter(descriptor, [&](std::string_view type) {
    if (!parameters.empty()) parameters += ", ";
    parameters += sourceTypeName(type);
  });
  return sourceTypeName(result) + ' ' + dottedName(className) + '.' + std::string(name) + '(' +
         parameters + ')';
}

}  // namespace breve
