#include "vm/invoke/method_type.h"

#include <vector>

#include "vm/base/no_safepoint.h"
#include "vm/classes/access.h"
#include "vm/classes/loader.h"
#include "vm/library/core_names.h"
#include "vm/library/invoke_names.h"
#include "vm/objects/strings.h"

namespace breve {
namespace {

Class& resolveType(Thread& thread, Class& accessor, std::string_view descriptor) {
  Class& type = loadType(thread, *accessor.loader, descriptor);
  if (!type.isPrimitive()) checkClassAccess(thread, accessor, type);
  return type;
}

}  // namespace

MethodType resolveMethodType(Thread& thread, Class& accessor, std::string_view descriptor) {
  MethodType type{.descriptor = descriptor};
  const std::string_view result = forEachParameter(descriptor, [&](std::string_view parameter) {
    type.parameters.push_back(&resolveType(thread, accessor, parameter));
  });
  type.result = &resolveType(thread, accessor, result);
  return type;
}

Array* newMirrorArray(Thread& thread, std::span<Class* const> types) {
  Array* mirrors = library::mirror.newArray(thread, static_cast<int32_t>(types.size()));
  for (size_t i = 0; i < types.size(); ++i) mirrors->put(i, types[i]->mirror);
  return mirrors;
}

Object* resolveDescriptor(Thread& thread, Class& accessor, std::string_view descriptor) {
  if (descriptor[0] != '(') return resolveType(thread, accessor, descriptor).mirror;
  const MethodType type = resolveMethodType(thread, accessor, descriptor);
  const Rooted result(thread, type.result->mirror);
  const Rooted parameters(thread, newMirrorArray(thread, type.parameters));
  return library::findMethodHandleType.call<Object*>(thread, result, parameters);
}

std::string descriptorOf(Object* type) {
  const NoSafepoint noSafepoint;
  if (library::mirror.isInstance(type)) return classOfMirror(type).descriptor();
  if (library::string.isInstance(type)) return toModifiedUtf8(type);
  std::string descriptor = "(";
  Array* parameters = library::methodTypeParameters.get(type)->asArray();
  for (int32_t i = 0; i < parameters->length; ++i) {
    descriptor += classOfMirror(parameters->at(i)).descriptor();
  }
  descriptor += ')';
  descriptor += classOfMirror(library::methodTypeResult.get(type)).descriptor();
  return descriptor;
}

}  // namespace breve
