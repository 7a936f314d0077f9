// Loading native libraries: the JDK's and the program's.
#pragma once

#include <string>

namespace breve::runtime {

struct LoadedLibrary {
  void* handle = nullptr;  // as from dlopen
  std::string failure;     // if that is null
};

// The library's initializers do not change the caller's floating-point mode. It may import JVM_*
// functions that Breve lacks, as an update of the JDK might; calling one ends the process with an
// error that names it.
LoadedLibrary loadSharedLibrary(const char* path);

}  // namespace breve::runtime
