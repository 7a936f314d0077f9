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

std::optional<Jdk> jdkWithRoot(const fs::path& folder) {
  std::error_code error;
  Jdk jdk{.root = fs::canonical(folder, error)};
  if (error || !fs::exists(jdk.root / "lib/modules", error)) return std::nullopt;
  jdk.version = versionOf(jdk.root);
  int feature = 0;
  std::from_chars(jdk.version.data(), jdk.version.data() + jdk.version.size(), feature);
  const library::Release* release = library::findRelease(feature);
  if (release == nullptr) return std::nullopt;
  jdk.release = *release;
  return jdk;
}

// The JDK's feature release if the folder, which need not exist, is named as by homeName().
std::optional<int> featureInHomeName(const fs::path& folder) {
  constexpr std::string_view kShape = "jdk17-0123456789abcdef";
  const std::string name = resolved(folder).filename();
  const size_t dash = kShape.find('-');
  int feature = 0;
  if (name.size() != kShape.size() || !name.starts_with("jdk") || name[dash] != '-' ||
      name.find_first_not_of("0123456789abcdef", dash + 1) != std::string::npos ||
      std::from_chars(&name[3], &name[dash], feature).ptr != &name[dash]) {
    return std::nullopt;
  }
  return feature;
}

std::optional<Jdk> jdkOfHome(const fs::path& home) {
  std::error_code error;
  if (fs::is_symlink(home / kClassLibraryLink, error)) return jdkWithRoot(home / kClassLibraryLink);
  if (!featureInHomeName(home)) return std::nullopt;
  // The home was partly deleted. Each link that is left leads to an entry of the JDK.
  for (fs::directory_iterator entry(home, error), end; entry != end; entry.increment(error)) {
    if (auto jdk = jdkWithRoot(fs::read_symlink(*entry, error).parent_path())) return jdk;
  }
  return std::nullopt;
}

std::optional<Jdk> jdkOnPath() {
  for (const fs::path folder : splitPathList(environmentVariable("PATH"))) {
    const fs::path java = folder / "java";
    if (access(java.c_str(), X_OK) != 0) continue;
    if (auto ofHome = jdkOfHome(folder / "..")) return ofHome;
    std::error_code error;
    return jdkAt(fs::canonical(java, error).parent_path().parent_path());
  }
  return std::nullopt;
}

// The newest, or with `feature` one of that release.
std::optional<Jdk> jdkOfSystem(std::optional<int> feature = std::nullopt) {
  std::error_code error;
  std::vector<fs::path> folders;
  for (fs::directory_iterator entry(kSystemJdks, error), end; entry != end;
       entry.increment(error)) {
    folders.push_back(*entry);
  }
  std::ranges::sort(folders);
  std::optional<Jdk> newest;
  for (const fs::path& folder : folders) {
    auto jdk = jdkAt(folder);
    if (!jdk || (feature && jdk->release.feature != feature)) continue;
    if (!newest || jdk->release.feature > newest->release.feature) newest = std::move(jdk);
  }
  return newest;
}

// Of a home that has lost all its links, only the name is left to say which JDK it was for.
std::optional<Jdk> jdkInPlaceOfDeletedHome(const fs::path& home) {
  const std::optional<int> feature = featureInHomeName(home);
  if (!feature) return std::nullopt;
  if (auto jdk = jdkOnPath(); jdk && jdk->release.feature == feature) return jdk;
  return jdkOfSystem(feature);
}

}  // namespace

std::string homeName(const Jdk& jdk, std::string_view distinction) {
  const size_t hash =
      std::hash<std::string>()(fmt::format("{}\n{}", distinction, jdk.root.native()));
  return fmt::format("jdk{}-{:016x}", jdk.release.feature, hash);
}

std::optional<Jdk> jdkAt(const fs::path& folder) {
  if (auto jdk = jdkOfHome(folder)) return jdk;
  return jdkWithRoot(folder);
}

Jdk requireJdkAt(const fs::path& folder, std::string_view origin) {
  if (auto jdk = jdkAt(folder)) return *std::move(jdk);
  if (auto jdk = jdkInPlaceOfDeletedHome(folder)) return *std::move(jdk);
  const std::string version = versionOf(folder);
  throw InstallationError(fmt::format("{} is {}, which is {}. {}", origin, folder.native(),
                                      version.empty() ? "not a JDK" : "JDK " + version, advice()));
}

Jdk findJdk() {
  if (auto jdk = jdkOfHome(startingFolder())) return *std::move(jdk);
  if (const std::string_view named = environmentVariable("JAVA_HOME"); !named.empty()) {
    return requireJdkAt(named, "JAVA_HOME");
  }
  if (auto jdk = jdkOnPath()) return *std::move(jdk);
  if (auto jdk = jdkOfSystem()) return *std::move(jdk);
  throw InstallationError(fmt::format("no supported JDK was found. {}", advice()));
}

fs::path startingFolder() {
  const auto* program = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  return program == nullptr ? fs::path() : fs::path(program).parent_path() / "..";
}

fs::path resolved(const fs::path& folder) {
  std::error_code error;
  return (fs::weakly_canonical(folder, error) / "").parent_path();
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
