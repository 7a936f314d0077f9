// Checking some hundred links at each start would be slow. So each folder of a complete home is
// stamped with a modification time that follows from that of the JDK's folder. Deleting a link
// changes the home's time, and adding a file to the JDK changes the JDK's. Both times survive a
// move, and a container image.
#include "runtime/installation/home_links.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <initializer_list>
#include <vector>

#include "runtime/installation/home.h"
#include "runtime/installation/jdk_tools.h"
#include "runtime/installation/private_folder.h"

namespace breve::runtime {
namespace {

namespace fs = std::filesystem;

struct Folder {
  std::string_view inHome;
  std::string_view inJdk;
};

// Parents come first.
constexpr auto kFolders =
    std::to_array<Folder>({{"", ""}, {"bin", "bin"}, {"lib", "lib"}, {"lib/server", "lib"}});

struct Link {
  fs::path name;  // within the home
  fs::path target;
};

fs::path targetOf(const fs::path& link) {
  std::error_code error;
  return fs::read_symlink(link, error);
}

// The stamp is in the past even if the JDK has only just changed, so deleting a link always leaves
// another time. It also differs from that of a home which a Breve with fewer tools has made.
fs::file_time_type stampFor(const Folder& folder, const Jdk& jdk) {
  return fs::last_write_time(jdk.root / folder.inJdk) - std::chrono::minutes(1) -
         std::chrono::seconds(kJdkTools.size());
}

std::vector<Link> linksFor(const fs::path& prefix, const Jdk& jdk) {
  std::vector<Link> links{{kClassLibraryLink, jdk.root}};
  const auto linkEntries = [&](const fs::path& folder,
                               std::initializer_list<std::string_view> except) {
    for (const fs::path& entry : fs::directory_iterator(jdk.root / folder)) {
      if (std::ranges::find(except, entry.filename().native()) == except.end()) {
        links.push_back({folder / entry.filename(), entry});
      }
    }
  };
  linkEntries("", {"bin", "lib"});
  linkEntries("lib", {"server", "client", "zero", "minimal"});

  const auto breveFrom = [&](const fs::path& wayToHome) {
    return Installation{wayToHome / prefix};  // an absolute prefix replaces the way
  };
  links.push_back({"lib/server/libjvm.so", breveFrom("../..").library()});
  links.push_back({"bin/java", breveFrom("..").launcher()});
  for (const JdkTool& tool : kJdkTools) {
    const fs::path name = fs::path("bin") / tool.name;
    if (fs::exists(jdk.root / name)) links.push_back({name, breveFrom("..").launcher()});
  }
  return links;
}

bool areInPlace(const fs::path& home, const std::vector<Link>& links) {
  return std::ranges::all_of(
      links, [&](const Link& link) { return targetOf(home / link.name) == link.target; });
}

// False if the home is another user's or cannot be written.
bool addLinks(const fs::path& home, const std::vector<Link>& links) {
  for (const Folder& folder : kFolders) {
    if (!makePublishedFolder(home / folder.inHome)) return false;
  }
  return std::ranges::all_of(links, [&](const Link& link) {
    std::error_code error;
    fs::create_symlink(link.target, home / link.name, error);
    return !error || error == std::errc::file_exists;
  });
}

bool hasStamps(const fs::path& home, const Jdk& jdk) {
  if (targetOf(home / kClassLibraryLink) != jdk.root) return false;
  try {
    return std::ranges::all_of(kFolders, [&](const Folder& folder) {
      return fs::last_write_time(home / folder.inHome) == stampFor(folder, jdk);
    });
  } catch (const fs::filesystem_error&) {
    return false;
  }
}

}  // namespace

bool completeHome(const fs::path& home, const fs::path& prefix, const Jdk& jdk) {
  if (hasStamps(home, jdk)) return true;
  try {
    // The stamps are read before the JDK is listed, in case it is being upgraded.
    std::array<fs::file_time_type, kFolders.size()> stamps;
    std::ranges::transform(kFolders, stamps.begin(),
                           [&](const Folder& folder) { return stampFor(folder, jdk); });
    const std::vector<Link> links = linksFor(prefix, jdk);
    const bool canWrite = addLinks(home, links);
    if (!areInPlace(home, links)) return false;
    if (!canWrite) return true;
    for (size_t i = 0; i < kFolders.size(); ++i) {
      fs::last_write_time(home / kFolders[i].inHome, stamps[i]);
    }
    // Check again: the stamp would hide for ever a link that was deleted just before it was set.
    if (areInPlace(home, links)) return true;
    fs::last_write_time(home, fs::file_time_type::clock::now());
    return false;
  } catch (const fs::filesystem_error&) {
    return false;
  }
}

}  // namespace breve::runtime
