#include "runtime/installation/home.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <initializer_list>

#include "runtime/installation/jdk_tools.h"
#include "runtime/installation/private_folder.h"

namespace breve::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLibraryLink = "lib/server/libjvm.so";

fs::path targetOf(const fs::path& link) {
  std::error_code error;
  return fs::read_symlink(link, error);
}

void addLink(const fs::path& target, const fs::path& link) {
  std::error_code error;
  fs::create_symlink(target, link, error);
  if (error && error != std::errc::file_exists) throw fs::filesystem_error("link", link, error);
}

void linkEntries(const fs::path& from, const fs::path& into,
                 std::initializer_list<std::string_view> except) {
  for (const fs::path& entry : fs::directory_iterator(from)) {
    if (std::ranges::find(except, entry.filename().native()) == except.end()) {
      addLink(entry, into / entry.filename());
    }
  }
}

// Made last. Its name changes when an upgrade may have added files to the JDK.
std::string completionMark(const Jdk& jdk) {
  struct stat status{};
  stat((jdk.root / "lib").c_str(), &status);
  return fmt::format(".complete-{}.{}", status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

// False if links are missing and cannot be added.
bool complete(const fs::path& home, const Installation& breve, const Jdk& jdk) {
  const fs::path mark = home / completionMark(jdk);
  if (!targetOf(mark).empty()) return true;
  try {
    fs::create_directories(home / "bin");
    fs::create_directories(home / "lib/server");
    linkEntries(jdk.root, home, {"bin", "lib"});
    linkEntries(jdk.root / "lib", home / "lib", {"server", "client", "zero", "minimal"});
    addLink(breve.launcher(), home / "bin/java");
    for (const JdkTool& tool : kJdkTools) {
      if (!fs::exists(jdk.root / "bin" / tool.name)) continue;
      addLink(breve.launcher(), home / "bin" / tool.name);
    }
    addLink(breve.library(), home / kLibraryLink);
    addLink(jdk.root, home / kClassLibraryLink);
    addLink("release", mark);
    return true;
  } catch (const fs::filesystem_error&) {
    return false;
  }
}

bool isHomeOf(const fs::path& folder, const Installation& breve, const Jdk& jdk) {
  return targetOf(folder / kClassLibraryLink) == jdk.root &&
         targetOf(folder / kLibraryLink) == breve.library();
}

std::optional<fs::path> homeWithin(const fs::path& folder, const Installation& breve,
                                   const Jdk& jdk) {
  if (!makePrivateFolder(folder)) return std::nullopt;
  const size_t pair = std::hash<std::string>()(breve.prefix.native() + '\n' + jdk.root.native());
  const fs::path home = folder / fmt::format("jdk{}-{:016x}", jdk.release.feature, pair);
  return complete(home, breve, jdk) ? std::optional(home) : std::nullopt;
}

}  // namespace

Installation Installation::ofLauncher(const fs::path& launcher) {
  return {launcher.parent_path().parent_path()};
}

Installation Installation::ofLibrary(const fs::path& library) {
  return {library.parent_path().parent_path().parent_path()};
}

fs::path findHome(const Installation& breve, const Jdk& jdk) {
  if (access(breve.launcher().c_str(), X_OK) != 0) {
    throw InstallationError(fmt::format("the launcher {} is missing", breve.launcher().native()));
  }
  for (const fs::path& named : {startingFolder(), fs::path(environmentVariable("JAVA_HOME"))}) {
    if (isHomeOf(named, breve, jdk) && complete(named, breve, jdk)) return fs::canonical(named);
  }
  for (const fs::path& cache : {fs::path(environmentVariable("XDG_CACHE_HOME")),
                                fs::path(environmentVariable("HOME")) / ".cache"}) {
    if (!makeOwnFolder(cache)) continue;
    if (auto home = homeWithin(cache / "breve", breve, jdk)) return *std::move(home);
  }
  for (const fs::path& shared : {fs::path(environmentVariable("TMPDIR")), fs::path("/tmp")}) {
    if (!shared.is_absolute()) continue;
    const fs::path folder = shared / fmt::format("breve-{}", geteuid());
    if (auto home = homeWithin(folder, breve, jdk)) return *std::move(home);
  }
  throw InstallationError(
      "there is no writable folder for Breve's JDK home; set XDG_CACHE_HOME to one");
}

}  // namespace breve::runtime
