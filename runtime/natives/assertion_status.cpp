// How Class and ClassLoader learn of -ea and -da.
#include "runtime/binding/builtin.h"
#include "runtime/process/configuration.h"
#include "vm/classes/loader.h"
#include "vm/heap/heap.h"
#include "vm/library/boot_names.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

bool desiredAssertionStatus(Thread& /*thread*/, Class& type) {
  if (type.isPrimitive() || type.isArray()) return false;
  return configuration().options.assertions.areEnabledFor(type.externalName(),
                                                          type.loader->isBoot());
}

void storeRules(Thread& thread, Handle directives, std::span<const Assertions::Rule> rules,
                const LibraryField<Object*>& namesField,
                const LibraryField<Object*>& enabledField) {
  const auto count = static_cast<int32_t>(rules.size());
  const Rooted names(thread, library::string.newArray(thread, count));
  const Rooted enabled(thread, newArray(thread, BasicType::kBoolean, count));
  for (size_t i = 0; i < rules.size(); ++i) {
    Object* name = newString(thread, rules[i].name);
    names.array()->put(i, name);
    enabled.array()->elements<bool>()[i] = rules[i].enabled;
  }
  namesField.set(directives, names.get());
  enabledField.set(directives, enabled.get());
}

Object* retrieveDirectives(Thread& thread) {
  const Assertions& assertions = configuration().options.assertions;
  const Rooted directives(thread, library::directives.allocate(thread));
  storeRules(thread, directives, assertions.classes, library::directiveClasses,
             library::directiveClassEnabled);
  storeRules(thread, directives, assertions.packages, library::directivePackages,
             library::directivePackageEnabled);
  library::directiveDefault.set(directives, assertions.userDefault);
  return directives.get();
}

const Builtins classBuiltins{"java/lang/Class",
                             {builtin<desiredAssertionStatus>("desiredAssertionStatus0")}};

const Builtins loaderBuiltins{"java/lang/ClassLoader",
                              {builtin<retrieveDirectives>("retrieveDirectives")}};

}  // namespace
}  // namespace breve::runtime
