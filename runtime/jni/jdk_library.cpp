#include "runtime/jni/jdk_library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "runtime/jni/shared_libraries.h"
#include "runtime/process/configuration.h"
#include "vm/base/fatal.h"

namespace breve::runtime {

JdkLibrary::JdkLibrary(std::string_view name) {
  const auto path = configuration().jdk.root / fmt::format("lib/lib{}.so", name);
  const LoadedLibrary library = loadSharedLibrary(path.c_str());
  if (library.handle == nullptr) refuseToStart(library.failure);
  handle_ = library.handle;
}

const JdkLibrary& JdkLibrary::java() {
  static const JdkLibrary library("java");
  return library;
}

void* JdkLibrary::find(const char* symbol) const { return dlsym(handle_, symbol); }

void* JdkLibrary::requireAddress(const char* symbol) const {
  void* address = find(symbol);
  if (address == nullptr) refuseToStart(dlerror());
  return address;
}

}  // namespace breve::runtime
