#include "runtime/jni/shared_libraries.h"

#include <dlfcn.h>

#include <cfenv>
#include <string_view>

#include "runtime/jni/missing_exports.h"

namespace breve::runtime {
namespace {

// Linking with -ffast-math adds an initializer that turns on flushing to zero.
LoadedLibrary loadKeepingFloatMode(const char* path) {
  std::fenv_t mode;
  std::fegetenv(&mode);
  void* handle = dlopen(path, RTLD_LAZY);
  std::fesetenv(&mode);
  return {handle, handle == nullptr ? dlerror() : ""};
}

// From "libjava.so: undefined symbol: JVM_Name, version SUNWprivate_1.1". Empty for other failures.
std::string missingExportIn(std::string_view failure) {
  constexpr std::string_view kLead = "undefined symbol: ";
  const size_t lead = failure.rfind(kLead);
  if (lead == std::string_view::npos) return {};
  const std::string_view symbol = failure.substr(lead + kLead.size());
  return symbol.starts_with("JVM_") ? std::string(symbol.substr(0, symbol.find(','))) : "";
}

}  // namespace

// The JDK's libraries bind all their imports as they load, and each attempt names one that is
// missing.
LoadedLibrary loadSharedLibrary(const char* path) {
  for (std::string supplied;;) {
    LoadedLibrary library = loadKeepingFloatMode(path);
    const std::string missing = missingExportIn(library.failure);
    if (missing.empty() || missing == supplied || !supplyMissingExport(missing)) return library;
    supplied = missing;
  }
}

}  // namespace breve::runtime
