// The tables of all loaders: their classes, modules and loader constraints (JVMS 5.3.4).
//
// One mutex guards them all. It is not held at safepoints, so the tables are consistent whenever
// the world is stopped. Looking up a LibraryClass or one of its members takes the mutex, so its
// holder must not do that.
#pragma once

#include <atomic>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "vm/base/arena.h"
#include "vm/base/metadata_tally.h"
#include "vm/base/mutex.h"
#include "vm/classes/loader.h"
#include "vm/classes/metaspace_limit.h"
#include "vm/classes/modules.h"

namespace breve {

struct Constraint;

// A package of a named module.
struct Package {
  Module* module = nullptr;
  bool exportedToAll = false;
  bool exportedToUnnamed = false;
  TalliedSet<const Module*> exportedTo;
};

// The text of a key lies in `arena`, or in that of a class which this loader keeps alive.
struct LoaderTables {
  explicit LoaderTables(size_t leastCharge) : account(leastCharge) {}

  Arena arena;
  MetaspaceAccount account;
  std::atomic<uint64_t> refusedClasses = 0;  // see Trial in definition.cpp
  std::weak_ptr<Loader> self;
  TalliedMap<std::string_view, Class*> initiated;
  // The classes that die with the loader. Array classes are reached through their components.
  TalliedVector<Class*> defined;
  TalliedMap<std::string_view, std::shared_ptr<Constraint>> constraints;
  Module unnamedModule;
  TalliedList<Module> modules;
  TalliedMap<std::string_view, Package> packages;

  Class* find(std::string_view name) const {
    const auto found = initiated.find(name);
    return found == initiated.end() ? nullptr : found->second;
  }
};

// What a hidden class owns if it can be unloaded before its loader.
struct LoneMemory {
  Arena arena;
  MetaspaceAccount account{MetaspaceAccount::kLeastForOneClass};
};

struct LoneClass {
  Class* type;
  std::unique_ptr<LoneMemory> memory;
};

struct Registry {
  Mutex<LockRank::kClassRegistry> mutex;
  std::vector<std::shared_ptr<Loader>> loaders;
  std::vector<LoneClass> loneClasses;
  std::unordered_map<std::string_view, std::string_view> bootPackageSources;
  ClassCounts counts{};
};

Registry& registry();

// Records `loader` as an initiating loader of `type`, unless it already has a class of that name,
// and returns the class that it now has. Throws LinkageError if that would break a constraint.
Class& recordInitiation(Thread& thread, Loader& loader, Class& type);

// Throws LinkageError if a loader constraint forbids the class that is being defined.
void checkConstraintOn(Thread& thread, const Class& type);

// From here on, a later version of a class is unloaded once its mirror is unreachable.
void recordVersion(Class& version, std::unique_ptr<LoneMemory> memory);

// Makes a new class known and announces it. `ownMemory` is null if the class lies in its loader's.
// Returns another class if that took the name first.
Class& recordDefinition(Thread& thread, Class& type, std::unique_ptr<LoneMemory> ownMemory,
                        std::string_view source);

}  // namespace breve
