// The VM's view of the module graph (JVMS 5.3.6), which the class library builds through these
// calls. Packages are named in internal form. Bad arguments throw what the library expects.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/base/metadata_tally.h"
#include "vm/model/handle.h"

namespace breve {

class Loader;
class Thread;

struct Module {
  std::string name;  // empty for a loader's unnamed module
  std::string version;
  std::string location;
  Loader* loader = nullptr;
  Handle javaModule;  // null for java.base and the boot loader's unnamed module until defined
  bool isOpen = false;
  // Guarded by the registry's mutex.
  bool readsAllUnnamed = false;
  TalliedSet<const Module*> reads;

  bool isNamed() const { return !name.empty(); }
};

// Defining java.base also gives the mirrors made so far their module.
void defineModule(Thread& thread, Handle javaModule, bool isOpen, std::string_view version,
                  std::string_view location, std::span<const std::string> packages);
void setBootUnnamedModule(Thread& thread, Handle javaModule);
// A null `to` stands for every unnamed module.
void addReads(Thread& thread, Handle from, Handle to);

enum class ExportScope : uint8_t { kOneModule, kAllUnnamed, kAll };
void addExports(Thread& thread, Handle from, std::string_view package, ExportScope scope,
                Handle to = {});

// The module of a package in a loader: a named one, or else the loader's unnamed module.
// Until java.base is defined, that is java.base for all of the boot loader's packages.
Module& moduleOfPackage(Loader& loader, std::string_view package);

bool canRead(const Module& from, const Module& to);
bool isExported(const Module& from, std::string_view package, const Module& to);

// The packages in which the boot loader has defined a class, and where one of them came from.
std::vector<std::string> bootPackages();
std::optional<std::string> bootPackageLocation(std::string_view package);

}  // namespace breve
