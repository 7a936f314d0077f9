// A folder with the shape of a JDK in which every command runs Breve. It is `java.home`, so that
// the JVMs which build tools fork are Breve too.
//
//   bin/java, bin/javac, ...   links to the launcher
//   lib/server/libjvm.so       a link to Breve's
//   class-library              a link to the JDK
//   all else                   links to the JDK's files, by name, so that upgrades show through
//
// There is one for each pair of a JDK and a copy of Breve, made at first use in the user's cache.
// Making one only ever adds links, so processes may do it at the same time.
#pragma once

#include <filesystem>

#include "runtime/installation/jdk.h"

namespace breve::runtime {

// A copy of Breve. A build folder and an installed prefix have the same layout.
struct Installation {
  std::filesystem::path prefix;

  // These take canonical paths.
  static Installation ofLauncher(const std::filesystem::path& launcher);
  static Installation ofLibrary(const std::filesystem::path& library);

  std::filesystem::path launcher() const { return prefix / "bin/breve"; }
  std::filesystem::path library() const { return prefix / "lib/breve/libjvm.so"; }
};

// The home that started this process or that JAVA_HOME names, if it is for this pair. Otherwise one
// below $XDG_CACHE_HOME, ~/.cache or the temporary folder. Throws InstallationError.
std::filesystem::path findHome(const Installation& breve, const Jdk& jdk);

}  // namespace breve::runtime
