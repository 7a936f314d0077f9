#include "runtime/binding/builtin.h"

#include <unordered_map>
#include <vector>

#include "vm/classes/loader.h"

namespace breve::runtime {
namespace {

// By class name. Filled by static constructors, and constant afterwards.
std::unordered_map<std::string_view, std::vector<Builtin>>& registry() {
  static std::unordered_map<std::string_view, std::vector<Builtin>> builtins;
  return builtins;
}

}  // namespace

Builtins::Builtins(std::string_view className, std::initializer_list<Builtin> methods) {
  std::vector<Builtin>& known = registry()[className];
  known.insert(known.end(), methods);
}

NativeFunction findBuiltin(const Method& method) {
  if (!method.holder->loader->isBoot()) return nullptr;
  const auto found = registry().find(method.holder->name);
  if (found == registry().end()) return nullptr;
  for (const Builtin& builtin : found->second) {
    if (builtin.name == method.name() &&
        (builtin.descriptor.empty() || builtin.descriptor == method.descriptor())) {
      return builtin.function;
    }
  }
  return nullptr;
}

}  // namespace breve::runtime
