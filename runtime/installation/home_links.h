// What is in a home (see home.h):
//
//   bin/java, bin/javac, ...   links to the launcher
//   lib/server/libjvm.so       a link to Breve's
//   class-library              a link to the JDK
//   all else                   links to the JDK's files, by name, so that upgrades show through
//
// Completing a home only ever adds links, so processes may do it at the same time, and while
// programs run in it.
#pragma once

#include <filesystem>

#include "runtime/installation/jdk.h"

namespace breve::runtime {

// Makes the home, or adds what it lacks. `prefix` is Breve's, and may be relative to the home.
// False if something is wrong and this user cannot put it right.
bool completeHome(const std::filesystem::path& home, const std::filesystem::path& prefix,
                  const Jdk& jdk);

}  // namespace breve::runtime
