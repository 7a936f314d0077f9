#include "vm/classes/prelinking.h"

#include <algorithm>
#include <vector>

#include "vm/base/arena.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/creation.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/modules.h"

namespace breve {
namespace {

// Whether an itable holds a method that the VM made up. Such a method is in no class's list, so
// adoptPrelinked would not set its entry point.
bool selectsMadeUpMethod(const Class& type) {
  if (type.isInterface()) return false;
  bool found = false;
  type.forEachInterface([&](const Class& interface) {
    const std::span methods(type.findInterface(interface)->methods.get(), interface.vtableLength);
    found |= std::ranges::any_of(methods, [](const Method* each) { return each->info == nullptr; });
  });
  return found;
}

}  // namespace

Class* Prelinker::derive(const ClassFile& file) {
  Class& type = beginClass(file, contentOfImageClass(file.name()), Loader::boot(), arena_);
  type.interfaces = arena_.makeArray<Near<Class>>(file.interfaces().size());
  for (size_t i = 0; i < type.interfaces.size(); ++i) {
    type.interfaces[i] = link(file.className(file.interfaces()[i]));
    if (type.interfaces[i] == nullptr) return nullptr;
  }
  if (file.superclass() != PoolIndex::kNone) {
    type.superclass = link(file.className(file.superclass()));
    if (type.superclass == nullptr) return nullptr;
    type.isReflectionAccessor = isReflectionAccessor(type);
  }
  // Prelinked interfaces are numbered downwards, since a run numbers its own upwards.
  completeClass(type, type.isInterface() ? --interfaces_ : 0);
  buildDispatchTables(type);
  type.hasTables = true;
  return selectsMadeUpMethod(type) ? nullptr : &type;
}

Class* Prelinker::link(std::string_view name) {
  const auto file = files_.find(name);
  if (file == files_.end()) return nullptr;
  const auto [known, isNew] = linked_.try_emplace(file->first);
  Class*& type = known->second;
  if (isNew) type = derive(*file->second);
  return type;
}

std::span<Near<Class>> Prelinker::linkAll() {
  const NoSafepoint noSafepoint;
  std::vector<Near<Class>> all;
  for (const auto& [name, file] : files_) {
    if (Class* type = link(name)) all.emplace_back(type);
  }
  // The loader and the arena have other addresses in a later run.
  for (const auto& [name, type] : linked_) {
    if (type == nullptr) continue;
    type->loader = nullptr;
    type->arena = nullptr;
  }
  return arena_.copy<Near<Class>>(all);
}

bool adoptPrelinked(Thread& thread, Class& type) {
  Loader& boot = Loader::boot();
  const auto isLoadedAsItself = [&](const Class* supertype) {
    return supertype == nullptr ||
           (&loadClass(thread, boot, supertype->name) == supertype && !supertype->hasRebuiltTables);
  };
  if (!std::ranges::all_of(type.interfaces, isLoadedAsItself) || !isLoadedAsItself(type.superclass))
    return false;
  Loader* none = nullptr;
  if (!std::atomic_ref(type.loader).compare_exchange_strong(none, &boot)) return false;
  type.arena = &boot.arena();
  type.definingModule = &moduleOfPackage(boot, type.packageName());
  for (Method& method : type.methods)
    method.entry.store(interpreterEntry, std::memory_order_relaxed);
  return true;
}

}  // namespace breve
