// Libraries that only routines need are loaded at their first use, so that a program that needs
// none starts no later for them.
#pragma once

#include <dlfcn.h>

namespace breve::jit::routines {

// Null without the library or the function.
template <typename Function>
Function* loadFunction(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  return handle == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(handle, name));
}

}  // namespace breve::jit::routines
