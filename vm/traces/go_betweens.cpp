#include "vm/traces/go_betweens.h"

#include "vm/classes/loader.h"
#include "vm/library/stack_names.h"

namespace breve {

bool extendsBootClass(const Class& type, std::string_view name) {
  for (const Class* super = &type; super != nullptr; super = super->superclass) {
    if (super->name == name) return super->loader->isBoot();
  }
  return false;
}

bool isGoBetween(const Method& method) {
  const Class& holder = *method.holder;
  return method.hints.has(Hint::kCompiledLambdaForm) ||
         (holder.name == library::kReflectedMethodName && method.name() == "invoke") ||
         extendsBootClass(holder, library::kMethodAccessorName);
}

}  // namespace breve
