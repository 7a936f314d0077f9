#include "vm/classes/registry.h"

#include <fmt/core.h>

#include "vm/base/events.h"
#include "vm/base/lock_ranks.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/constraints.h"
#include "vm/classes/upcalls.h"
#include "vm/heap/upcalls.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

// Returns the loader's class of that name, which is `type` unless it had one. Null if a loader
// constraint forbids `type`.
Class* enter(Loader& loader, Class& type) {
  registry().mutex.assertHeld();
  if (Class* standing = loader.tables().find(type.name)) return standing;
  if (!satisfyConstraint(loader, type)) return nullptr;
  loader.tables().initiated.emplace(type.name, &type);
  return &type;
}

[[noreturn]] void throwConstraintViolation(Thread& thread, const Loader& loader,
                                           const Class& type) {
  raise(
      thread, library::linkageError,
      fmt::format("loader constraint violation: loader {} wants to load {} {}. A different {} with "
                  "the same name was previously loaded by another loader.",
                  loader.description(), type.isInterface() ? "interface" : "class",
                  type.externalName(), type.isInterface() ? "interface" : "class"));
}

void noteBootPackage(const Class& type, std::string_view source) {
  registry().mutex.assertHeld();
  const std::string_view package = type.packageName();
  auto& sources = registry().bootPackageSources;
  if (package.empty() || sources.contains(package)) return;
  sources.emplace(package, type.arena->copy(source));
}

void visitWithArrays(Class& element, FunctionRef<void(Class&)> visit) {
  for (Class* type = &element; type != nullptr; type = type->arrayClass.acquire()) visit(*type);
}

void forgetModules(FunctionRef<bool(const Module*)> isDying) {
  for (const auto& loader : registry().loaders) {
    for (Module& module : loader->tables().modules) std::erase_if(module.reads, isDying);
    for (auto& [name, package] : loader->tables().packages) {
      std::erase_if(package.exportedTo, isDying);
    }
  }
}

}  // namespace

Registry& registry() {
  static Registry instance;
  return instance;
}

Class& recordInitiation(Thread& thread, Loader& loader, Class& type) {
  std::unique_lock lock(registry().mutex);
  Class* standing = enter(loader, type);
  lock.unlock();
  if (standing == nullptr) throwConstraintViolation(thread, loader, type);
  return *standing;
}

void checkConstraintOn(Thread& thread, const Class& type) {
  std::unique_lock lock(registry().mutex);
  const bool isAllowed = !contradictsConstraint(*type.loader, type);
  lock.unlock();
  if (!isAllowed) throwConstraintViolation(thread, *type.loader, type);
}

Class& recordDefinition(Thread& thread, Class& type, std::unique_ptr<LoneMemory> ownMemory,
                        std::string_view source) {
  Loader& loader = *type.loader;
  std::unique_lock lock(registry().mutex);
  Class* standing = type.isHidden ? &type : enter(loader, type);
  if (standing == &type) {
    ++registry().counts.loaded;
    if (ownMemory != nullptr) {
      registry().loneClasses.push_back({&type, std::move(ownMemory)});
    } else {
      loader.tables().defined.push_back(&type);
      if (loader.isBoot()) noteBootPackage(type, source);
    }
  }
  lock.unlock();
  if (standing == nullptr) throwConstraintViolation(thread, loader, type);
  if (standing == &type) publish(ClassLoaded{&type, source});
  return *standing;
}

void forEachClass(FunctionRef<void(Class&)> visit) {
  const NoSafepoint noSafepoint;
  // A copy, so that the visitor may look classes up.
  std::vector<Class*> elements;
  {
    const std::lock_guard lock(registry().mutex);
    for (const auto& loader : registry().loaders) {
      const auto& defined = loader->tables().defined;
      elements.insert(elements.end(), defined.begin(), defined.end());
    }
    for (const LoneClass& lone : registry().loneClasses) {
      if (!lone.type->isLaterVersion()) elements.push_back(lone.type);
    }
  }
  for (Class* element : elements) {
    visitWithArrays(*element, [&](Class& type) {
      if (!type.isPrimitive()) visit(type);
    });
  }
}

void recordVersion(Class& version, std::unique_ptr<LoneMemory> memory) {
  const std::lock_guard lock(registry().mutex);
  registry().loneClasses.push_back({&version, std::move(memory)});
}

void forEachLaterVersion(FunctionRef<void(Class&)> visit) {
  const NoSafepoint noSafepoint;
  std::vector<Class*> versions;
  {
    const std::lock_guard lock(registry().mutex);
    for (const LoneClass& lone : registry().loneClasses) {
      if (lone.type->isLaterVersion()) versions.push_back(lone.type);
    }
  }
  for (Class* version : versions) visit(*version);
}

void forEachMethodOfAnyVersion(FunctionRef<void(Method&)> visit) {
  const auto visitMethods = [&](Class& type) { std::ranges::for_each(type.methods, visit); };
  forEachClass(visitMethods);
  forEachLaterVersion(visitMethods);
}

ClassCounts classCounts() {
  const std::lock_guard lock(registry().mutex);
  return registry().counts;
}

void unloadClasses(FunctionRef<bool(Object* mirror)> isLive) {
  assertWorldStopped();
  Registry& all = registry();
  std::unordered_set<const Arena*> dyingArenas;
  std::vector<Class*> dyingClasses;
  for (const auto& loader : all.loaders) {
    if (loader->isPermanent() || loader->javaLoader() != nullptr) continue;
    dyingArenas.insert(&loader->arena());
    const auto& defined = loader->tables().defined;
    dyingClasses.insert(dyingClasses.end(), defined.begin(), defined.end());
  }
  if (!dyingArenas.empty()) {
    forgetModules(
        [&](const Module* module) { return dyingArenas.contains(&module->loader->arena()); });
  }
  for (const LoneClass& lone : all.loneClasses) {
    if (isLive(lone.type->mirror)) continue;
    dyingArenas.insert(lone.type->arena);
    dyingClasses.push_back(lone.type);
  }

  // Published before anything is freed, since listeners may read the classes' code and call sites.
  for (const Class* type : dyingClasses) publish(ClassUnloaded{type});
  if (!dyingClasses.empty()) {
    forgetClasses(dyingClasses,
                  [&](const Class& type) { return dyingArenas.contains(type.arena); });
  }
  all.counts.unloaded += std::ranges::count(dyingClasses, false, &Class::isLaterVersion);
  std::erase_if(all.loneClasses,
                [&](const LoneClass& lone) { return dyingArenas.contains(&lone.memory->arena); });
  std::erase_if(all.loaders,
                [&](const auto& loader) { return dyingArenas.contains(&loader->arena()); });
}

}  // namespace breve
