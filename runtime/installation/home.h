// Choosing the home: a folder with the shape of a JDK in which every command runs Breve (see
// home_links.h). It is `java.home`, so that the JVMs which build tools fork are Breve too.
//
// The class library reads time zones, security settings and much else through `java.home` at any
// point of a run. So a home must last as long as Breve itself, and never lies where cleaners work.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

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
  // Runs by the installation's owner fill these two folders, with a home and a boot image for each
  // JDK.
  std::filesystem::path homes() const { return prefix / "lib/breve/homes"; }
  std::filesystem::path images() const { return prefix / "lib/breve/images"; }
};

// The user's and the system's folders for caches and temporary files.
std::vector<std::filesystem::path> disposableFolders();

// The first of these that is whole or can be made whole, and that the class library can name under
// this locale:
//
//   1. the user's home for this pair, if it started this process or JAVA_HOME names it
//   2. the installation's home for this JDK
//   3. the user's home for this pair, below $XDG_DATA_HOME or ~/.local/share
//
// A user's home is passed over if it lies in a `disposable` folder. Throws InstallationError.
std::filesystem::path findHome(
    const Installation& breve, const Jdk& jdk,
    std::span<const std::filesystem::path> disposable = disposableFolders());

}  // namespace breve::runtime
