#include "runtime/boot/jdk_library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "runtime/boot/configuration.h"
#include "vm/base/fatal.h"

namespace breve::runtime {

JdkLibrary::JdkLibrary(std::string_view name)
    : handle_(dlopen((configuration().jdk.root / fmt::format("lib/lib{}.so", name)).c_str(),
                     RTLD_LAZY)) {
  if (handle_ == nullptr) refuseToStart(dlerror());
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
