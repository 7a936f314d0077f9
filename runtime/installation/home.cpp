#include "runtime/installation/home.h"

#include <fmt/core.h>
#include <langinfo.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>

#include "runtime/installation/home_links.h"
#include "runtime/installation/private_folder.h"

namespace breve::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHomes = "homes";

// The class library decodes `java.home` by the locale, and encodes it again to open a file. Beyond
// ASCII only UTF-8 is sure to come through whole, and its file URLs garble four-byte characters.
bool libraryCanName(const fs::path& path) {
  constexpr uint8_t kFirstBeyondAscii = 0x80;
  constexpr uint8_t kFirstOfFourBytes = 0xF0;
  const uint8_t highest = std::ranges::max(
      std::span(reinterpret_cast<const uint8_t*>(path.c_str()), path.native().size()));
  if (highest < kFirstBeyondAscii) return true;
  if (highest >= kFirstOfFourBytes) return false;
  locale_t locale = newlocale(LC_ALL_MASK, "", nullptr);
  if (locale == nullptr) return false;
  locale_t former = uselocale(locale);
  const bool isUtf8 = nl_langinfo(CODESET) == std::string_view("UTF-8") &&
                      std::mbstowcs(nullptr, path.c_str(), 0) != static_cast<size_t>(-1);
  uselocale(former);
  freelocale(locale);
  return isUtf8;
}

bool isWithin(const fs::path& path, const fs::path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

class HomeSearch {
 public:
  HomeSearch(const Installation& breve, const Jdk& jdk, std::span<const fs::path> disposable)
      : breve_(breve), jdk_(jdk), disposable_(disposable) {}

  std::optional<fs::path> named(const fs::path& folder) const {
    const fs::path home = resolved(folder);
    // Scripts run the commands in it, so it is repaired even if it will not be `java.home`.
    if (home.filename() != nameForUser() || !completeHome(home, breve_.prefix, jdk_)) {
      return std::nullopt;
    }
    // A home outside a `homes` folder was made in a cache, which this run's environment may not
    // name.
    const bool isSafe = home.parent_path().filename() == kHomes && suitsUser(home);
    return isSafe ? std::optional(home) : std::nullopt;
  }

  std::optional<fs::path> inInstallation() const {
    // The links reach the prefix by a relative path, so the installation can be moved with its
    // homes.
    const fs::path home = breve_.homes() / homeName(jdk_, "");
    const fs::path prefix = breve_.prefix.lexically_relative(home);
    if (!libraryCanName(home)) return std::nullopt;
    const bool isWhole = completeHome(home, prefix, jdk_) ||
                         (makePublishedFolder(breve_.homes()) && completeHome(home, prefix, jdk_));
    return isWhole ? std::optional(home) : std::nullopt;
  }

  std::optional<fs::path> inDataFolder(const fs::path& data) const {
    const fs::path own = resolved(data) / "breve";
    if (!data.is_absolute() || !own.is_absolute()) return std::nullopt;
    const fs::path home = own / kHomes / nameForUser();
    // ~/.local may be missing as well as ~/.local/share.
    const bool isWhole =
        suitsUser(home) &&
        (makeOwnFolder(data) || (makeOwnFolder(data.parent_path()) && makeOwnFolder(data))) &&
        makePrivateFolder(own) && makePrivateFolder(own / kHomes) &&
        completeHome(home, breve_.prefix, jdk_);
    return isWhole ? std::optional(home) : std::nullopt;
  }

 private:
  std::string nameForUser() const { return homeName(jdk_, breve_.prefix.native()); }

  bool suitsUser(const fs::path& home) const {
    const auto holdsHome = [&](const fs::path& folder) { return isWithin(home, resolved(folder)); };
    return libraryCanName(home) && std::ranges::none_of(disposable_, holdsHome);
  }

  const Installation& breve_;
  const Jdk& jdk_;
  std::span<const fs::path> disposable_;
};

// Empty if HOME is not set.
fs::path inUserFolder(std::string_view name) {
  const fs::path user = environmentVariable("HOME");
  return user.empty() ? user : user / name;
}

}  // namespace

Installation Installation::ofLauncher(const fs::path& launcher) {
  return {launcher.parent_path().parent_path()};
}

Installation Installation::ofLibrary(const fs::path& library) {
  return {library.parent_path().parent_path().parent_path()};
}

std::vector<fs::path> disposableFolders() {
  return {environmentVariable("XDG_CACHE_HOME"),
          inUserFolder(".cache"),
          "/var/cache",
          environmentVariable("TMPDIR"),
          "/tmp",
          "/var/tmp"};
}

fs::path findHome(const Installation& breve, const Jdk& jdk, std::span<const fs::path> disposable) {
  if (access(breve.launcher().c_str(), X_OK) != 0) {
    throw InstallationError(fmt::format("the launcher {} is missing", breve.launcher().native()));
  }
  const HomeSearch search(breve, jdk, disposable);
  for (const fs::path& folder : {startingFolder(), fs::path(environmentVariable("JAVA_HOME"))}) {
    if (auto home = search.named(folder)) return *std::move(home);
  }
  if (auto home = search.inInstallation()) return *std::move(home);
  for (const fs::path& data :
       {fs::path(environmentVariable("XDG_DATA_HOME")), inUserFolder(".local/share")}) {
    if (auto home = search.inDataFolder(data)) return *std::move(home);
  }
  throw InstallationError(
      "there is no place for Breve's JDK home. Set XDG_DATA_HOME to a folder of yours that is not "
      "temporary, and whose path is ASCII unless the locale is UTF-8.");
}

}  // namespace breve::runtime
