// The natives of java.lang.Module.
#include <vector>

#include "runtime/binding/builtin.h"
#include "vm/classes/modules.h"
#include "vm/library/core_names.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

std::string packageOf(Thread& thread, Object* name) {
  if (name == nullptr) raise(thread, library::nullPointerException, "package is null");
  if (!library::string.isInstance(name))
    raise(thread, library::illegalArgumentException, "Bad package name");
  return toInternalName(name);
}

void define(Thread& thread, Handle module, bool isOpen, Handle version, Handle location,
            Handle names) {
  std::vector<std::string> packages;
  for (int32_t i = 0; names && i < names.array()->length; ++i)
    packages.push_back(packageOf(thread, names.array()->at(i)));
  defineModule(thread, module, isOpen, toModifiedUtf8OrEmpty(version.get()),
               toModifiedUtf8OrEmpty(location.get()), packages);
}

void exportToOne(Thread& thread, Handle from, Handle package, Handle to) {
  addExports(thread, from, packageOf(thread, package.get()), ExportScope::kOneModule, to);
}

template <ExportScope kScope>
void exportToMany(Thread& thread, Handle from, Handle package) {
  addExports(thread, from, packageOf(thread, package.get()), kScope);
}

const Builtins moduleBuiltins{
    "java/lang/Module",
    {
        builtin<define>("defineModule0"),
        builtin<addReads>("addReads0"),
        builtin<exportToOne>("addExports0"),
        builtin<exportToMany<ExportScope::kAll>>("addExportsToAll0"),
        builtin<exportToMany<ExportScope::kAllUnnamed>>("addExportsToAllUnnamed0"),
    }};

}  // namespace
}  // namespace breve::runtime
