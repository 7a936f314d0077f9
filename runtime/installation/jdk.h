// Finding the JDK whose class library Breve runs.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "vm/base/releases.h"

namespace breve::runtime {

// In one of Breve's own homes (see home.h), the link to the JDK that the home stands for.
inline constexpr std::string_view kClassLibraryLink = "class-library";

struct InstallationError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Jdk {
  std::filesystem::path root;  // canonical, and never one of Breve's homes
  std::string version;         // such as "17.0.21"
  library::Release release{};
};

// What a home for this JDK is called. `distinction` tells it from the other homes in its folder.
std::string homeName(const Jdk& jdk, std::string_view distinction);

// Nothing unless `folder` is a supported JDK, or a home of Breve's that stands for one.
std::optional<Jdk> jdkAt(const std::filesystem::path& folder);

// Like jdkAt, but a home that was deleted stands for an installed JDK of its release. Throws
// InstallationError, whose message gives `origin` as the source of the folder's name.
Jdk requireJdkAt(const std::filesystem::path& folder, std::string_view origin);

// The JDK of the home through which this process was started, else that at JAVA_HOME, else that of
// the `java` on PATH, else the newest under /usr/lib/jvm. Throws InstallationError.
Jdk findJdk();

// X, if this process was started as X/bin/java. Links are not followed.
std::filesystem::path startingFolder();

// `folder` with links followed as far as it exists, and with no slash at its end. Empty on failure.
std::filesystem::path resolved(const std::filesystem::path& folder);

// The entries of a colon-separated list, leaving out empty ones.
std::vector<std::string> splitPathList(std::string_view list);

// Empty if the variable is not set.
std::string_view environmentVariable(const char* name);

}  // namespace breve::runtime
