#include "vm/classes/modules.h"

#include <fmt/core.h>

#include "vm/base/mutex.h"
#include "vm/classes/registry.h"
#include "vm/heap/collector.h"
#include "vm/heap/global_roots.h"
#include "vm/library/loading_names.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

namespace breve {
namespace {

Module& javaBase() {
  static Module& instance = Loader::boot().tables().modules.front();
  return instance;
}

Loader& loaderOf(Handle javaModule) {
  return Loader::of(library::loading::moduleLoader.get(javaModule));
}

Module& moduleOf(Thread& thread, Handle javaModule, std::string_view role) {
  if (!javaModule) raise(thread, library::nullPointerException, fmt::format("{} is null", role));
  if (library::loading::moduleName.get(javaModule) == nullptr)
    return loaderOf(javaModule).tables().unnamedModule;
  auto* module = javaModule->get<Module*>(library::loading::moduleRecord.offset());
  if (module == nullptr)
    raise(thread, library::illegalArgumentException, fmt::format("{} is invalid", role));
  return *module;
}

Package* findPackage(const Loader& loader, std::string_view name) {
  registry().mutex.assertHeld();
  const auto found = loader.tables().packages.find(name);
  return found == loader.tables().packages.end() ? nullptr : &found->second;
}

// Why the loader cannot have this module, if it cannot.
std::optional<std::string> findClash(const Module& module, std::span<const std::string> packages) {
  registry().mutex.assertHeld();
  for (const Module& other : module.loader->tables().modules) {
    if (other.name == module.name && other.javaModule)
      return fmt::format("Module {} is already defined", module.name);
  }
  for (const std::string& name : packages) {
    if (const Package* taken = findPackage(*module.loader, name)) {
      return fmt::format(
          "Package {} for module {} is already in another module, {}, defined to the class loader",
          dottedName(name), module.name, taken->module->name);
    }
  }
  return std::nullopt;
}

void checkProhibitedPackages(Thread& thread, const Loader& loader,
                             std::span<const std::string> packages) {
  if (loader.isPrivileged()) return;
  for (const std::string& name : packages) {
    if (name != "java" && !name.starts_with("java/")) continue;
    raise(thread, library::illegalArgumentException,
          fmt::format("Class loader (instance of): {} tried to define prohibited package name: {}",
                      loader.javaLoader()->type->externalName(), dottedName(name)));
  }
}

Module& enter(Thread& thread, Module module, Handle javaModule,
              std::span<const std::string> packages) {
  LoaderTables& tables = module.loader->tables();
  const bool isBase = module.loader->isBoot() && module.name == javaBase().name;
  std::unique_lock lock(registry().mutex);
  if (const auto clash = findClash(module, packages)) {
    lock.unlock();
    raise(thread, library::illegalStateException, *clash);
  }
  module.javaModule = newGlobalRoot(
      javaModule.get(), module.loader->isPermanent() ? Strength::kStrong : Strength::kWeak);
  Module& entered = isBase ? tables.modules.front() : tables.modules.emplace_back();
  entered = std::move(module);
  for (const std::string& name : packages)
    tables.packages.emplace(tables.arena.copy(name), Package{.module = &entered});
  return entered;
}

void keepWithLoader(Object* javaLoader, Object* javaModule) {
  static constinit Mutex<LockRank::kLoaderModules> mutex;
  const std::lock_guard lock(mutex);
  library::loading::moduleNext.set(javaModule, library::loading::loaderFirstModule.get(javaLoader));
  library::loading::loaderFirstModule.set(javaLoader, javaModule);
}

void giveEarlyMirrors(const Module& module) {
  const auto give = [&](const Class& type) {
    if (&type.module() == &module)
      library::mirrorModule.set(type.mirror.get(), module.javaModule.get());
  };
  forEachClass(give);
  for (const char letter : std::string_view("ZCFDBSIJV")) give(primitiveClass(basicTypeOf(letter)));
}

}  // namespace

void defineModule(Thread& thread, Handle javaModule, bool isOpen, std::string_view version,
                  std::string_view location, std::span<const std::string> packages) {
  if (!javaModule) raise(thread, library::nullPointerException, "Null module object");
  collector().collectIfMetadataGrew(thread);
  Object* name = library::loading::moduleName.get(javaModule);
  if (name == nullptr)
    raise(thread, library::illegalArgumentException, "Module name cannot be null");
  Loader& loader = loaderOf(javaModule);
  checkProhibitedPackages(thread, loader, packages);

  Module& module = enter(thread,
                         {.name = toModifiedUtf8(name),
                          .version = std::string(version),
                          .location = std::string(location),
                          .loader = &loader,
                          .isOpen = isOpen},
                         javaModule, packages);
  javaModule->set<Module*>(library::loading::moduleRecord.offset(), &module);
  if (!loader.isPermanent()) keepWithLoader(loader.javaLoader(), javaModule.get());
  if (&module == &javaBase()) giveEarlyMirrors(module);
}

void setBootUnnamedModule(Thread& thread, Handle javaModule) {
  Module& module = moduleOf(thread, javaModule, "module");
  if (&module != &Loader::boot().tables().unnamedModule) {
    raise(thread, library::illegalArgumentException, "not the boot loader's unnamed module");
  }
  module.javaModule = newGlobalRoot(javaModule.get());
}

void addReads(Thread& thread, Handle from, Handle to) {
  Module& reader = moduleOf(thread, from, "from_module");
  const Module* read = to ? &moduleOf(thread, to, "to_module") : nullptr;
  if (!reader.isNamed()) return;
  const std::lock_guard lock(registry().mutex);
  if (read == nullptr) {
    reader.readsAllUnnamed = true;
  } else {
    reader.reads.insert(read);
  }
}

void addExports(Thread& thread, Handle from, std::string_view package, ExportScope scope,
                Handle to) {
  const Module& exporter = moduleOf(thread, from, "from_module");
  if (!exporter.isNamed() || exporter.isOpen) return;
  const Module* target =
      scope == ExportScope::kOneModule ? &moduleOf(thread, to, "to_module") : nullptr;

  std::unique_lock lock(registry().mutex);
  Package* exported = findPackage(*exporter.loader, package);
  if (exported == nullptr || exported->module != &exporter) {
    lock.unlock();
    raise(
        thread, library::illegalArgumentException,
        fmt::format("Package {} not found in from_module {}", dottedName(package), exporter.name));
  }
  switch (scope) {
    case ExportScope::kOneModule: exported->exportedTo.insert(target); break;
    case ExportScope::kAllUnnamed: exported->exportedToUnnamed = true; break;
    case ExportScope::kAll: exported->exportedToAll = true; break;
  }
}

Module& moduleOfPackage(Loader& loader, std::string_view package) {
  Module& base = javaBase();
  const std::lock_guard lock(registry().mutex);
  if (loader.isBoot() && !base.javaModule) return base;
  const Package* found = findPackage(loader, package);
  return found != nullptr ? *found->module : loader.tables().unnamedModule;
}

bool canRead(const Module& from, const Module& to) {
  if (!from.isNamed() || &from == &to || &to == &javaBase()) return true;
  const std::lock_guard lock(registry().mutex);
  return (from.readsAllUnnamed && !to.isNamed()) || from.reads.contains(&to);
}

bool isExported(const Module& from, std::string_view package, const Module& to) {
  if (!from.isNamed() || from.isOpen || &from == &to) return true;
  const std::lock_guard lock(registry().mutex);
  const Package* found = findPackage(*from.loader, package);
  return found != nullptr && (found->exportedToAll || (found->exportedToUnnamed && !to.isNamed()) ||
                              found->exportedTo.contains(&to));
}

std::vector<std::string> bootPackages() {
  const std::lock_guard lock(registry().mutex);
  std::vector<std::string> names;
  for (const auto& [name, source] : registry().bootPackageSources) names.emplace_back(name);
  return names;
}

std::optional<std::string> bootPackageLocation(std::string_view package) {
  const Module& module = moduleOfPackage(Loader::boot(), package);
  const std::lock_guard lock(registry().mutex);
  const auto found = registry().bootPackageSources.find(package);
  if (found == registry().bootPackageSources.end()) return std::nullopt;
  return module.location.empty() ? std::string(found->second) : module.location;
}

}  // namespace breve
