#include "runtime/installation/jdk.h"

#include <fmt/core.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fstream>

namespace breve::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSystemJdks = "/usr/lib/jvm";

std::string advice() {
  std::string supported;
  for (const library::Release& release : library::kReleases) {
    if (!supported.empty()) supported += &release == &library::kReleases.back() ? " or " : ", ";
    supported += std::to_string(release.feature);
  }
  return fmt::format(
      "Breve runs on JDK {}: set JAVA_HOME to one (on Debian: apt-get install "
      "openjdk-{}-jdk-headless).",
      supported, library::kReleases.front().feature);
}

std::string versionOf(const fs::path& root) {
  constexpr std::string_view kKey = "JAVA_VERSION=\"";
  std::ifstream release(root / "release");
  for (std::string line; std::getline(release, line);) {
    if (line.starts_with(kKey)) {
      return line.substr(kKey.size(), line.find('"', kKey.size()) - kKey.size());
    }
  }
  return {};
}

std::optional<Jdk> jdkOnPath() {
  for (const fs::path folder : splitPathList(environmentVariable("PATH"))) {
    const fs::path java = folder / "java";
    if (access(java.c_str(), X_OK) != 0) continue;
    if (auto ofHome = jdkAt(folder / ".." / kClassLibraryLink)) return ofHome;
    std::error_code error;
    return jdkAt(fs::canonical(java, error).parent_path().parent_path());
  }
  return std::nullopt;
}

std::optional<Jdk> jdkOfSystem() {
  std::error_code error;
  std::vector<fs::path> folders(fs::directory_iterator(kSystemJdks, error), {});
  std::ranges::sort(folders);
  std::optional<Jdk> newest;
  for (const fs::path& folder : folders) {
    auto jdk = jdkAt(folder);
    if (jdk && (!newest || jdk->release.feature > newest->release.feature)) newest = std::move(jdk);
  }
  return newest;
}

}  // namespace

std::optional<Jdk> jdkAt(const fs::path& folder) {
  std::error_code error;
  const fs::path link = folder / kClassLibraryLink;
  Jdk jdk{.root = fs::canonical(fs::is_symlink(link, error) ? link : folder, error)};
  if (error || !fs::exists(jdk.root / "lib/modules", error)) return std::nullopt;
  jdk.version = versionOf(jdk.root);
  int feature = 0;
  std::from_chars(jdk.version.data(), jdk.version.data() + jdk.version.size(), feature);
  const library::Release* release = library::findRelease(feature);
  if (release == nullptr) return std::nullopt;
  jdk.release = *release;
  return jdk;
}

Jdk requireJdkAt(const fs::path& folder, std::string_view origin) {
  if (auto jdk = jdkAt(folder)) return *std::move(jdk);
  const std::string version = versionOf(folder);
  throw InstallationError(fmt::format("{} is {}, which is {}. {}", origin, folder.native(),
                                      version.empty() ? "not a JDK" : "JDK " + version, advice()));
}

Jdk findJdk() {
  if (auto jdk = jdkAt(startingFolder() / kClassLibraryLink)) return *std::move(jdk);
  if (const std::string_view named = environmentVariable("JAVA_HOME"); !named.empty()) {
    return requireJdkAt(named, "JAVA_HOME");
  }
  if (auto jdk = jdkOnPath()) return *std::move(jdk);
  if (auto jdk = jdkOfSystem()) return *std::move(jdk);
  throw InstallationError(fmt::format("no supported JDK was found. {}", advice()));
}

fs::path startingFolder() {
  const fs::path program = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  return program.parent_path() / "..";
}

std::vector<std::string> splitPathList(std::string_view list) {
  std::vector<std::string> entries;
  for (size_t start = 0; start < list.size();) {
    const size_t end = std::min(list.find(':', start), list.size());
    if (end > start) entries.emplace_back(list.substr(start, end - start));
    start = end + 1;
  }
  return entries;
}

std::string_view environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace breve::runtime
