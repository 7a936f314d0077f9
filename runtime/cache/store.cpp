#include "runtime/cache/store.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <tuple>
#include <utility>

#include "runtime/installation/jdk.h"
#include "runtime/installation/private_folder.h"
#include "vm/base/address_space.h"
#include "vm/base/events.h"
#include "vm/base/near.h"
#include "vm/base/no_safepoint.h"

namespace breve::runtime {
namespace {

using Content = std::span<const uint8_t>;

// An entry's time of last use is kept to this precision, so that most reads write nothing.
constexpr std::chrono::minutes kUsePrecision{1};

// Room for the boot images of about ten JDKs. Those of earlier builds are evicted.
constexpr size_t kInstallationCapacity = 64 * kMiB;

constexpr mode_t kPrivateMode = 0600;
// Running programs have the file mapped, so not even its owner is to write it in place.
constexpr mode_t kPublishedMode = 0444;

// An entry's file is a Header and then the content.
struct Header {
  uint64_t low;
  uint64_t high;
  uint64_t fileSize;
  uint64_t padding = 0;

  // Only the user can write an entry, so a checksum that finds accidents is enough.
  static Header of(Digest key, Content content) {
    const XXH128_hash_t checksum =
        XXH3_128bits_withSeed(content.data(), content.size(), key.hash());
    return {checksum.low64, checksum.high64, sizeof(Header) + content.size()};
  }

  bool operator==(const Header&) const = default;
};

static_assert(sizeof(Header) == Store::kHeaderSize);

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    // A write that fails as late as this leaves an entry that its checksum refuses.
    if (isOpen()) std::ignore = close(number_);
  }

  bool isOpen() const { return number_ >= 0; }
  int number() const { return number_; }

 private:
  int number_;
};

std::string nameOf(std::string_view kind, Digest key) {
  return fmt::format("{}-{:016x}{:016x}", kind, key.words[0], key.words[1]);
}

std::nullopt_t passOver(std::string_view subject, std::string_view reason) {
  publish(CacheConsulted{subject, CacheOutcome::kNotUsed, reason});
  return std::nullopt;
}

std::chrono::nanoseconds lastUseOf(const struct stat& status) {
  return std::chrono::seconds(status.st_mtim.tv_sec) +
         std::chrono::nanoseconds(status.st_mtim.tv_nsec);
}

// The pages of an entry, which are given back unless it is found to be good.
class Room {
 public:
  Room(size_t size, Store::Place place)
      : range_(place == Store::Place::kImageRange ? reserveImageRange()
                                                  : reserveBelow(kNearLimit, size)) {}
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;
  ~Room() {
    // If this fails, the range is only wasted.
    if (!range_.empty()) std::ignore = munmap(range_.data(), range_.size());
  }

  std::span<std::byte> range() const { return range_; }
  void keep() { range_ = {}; }

 private:
  std::span<std::byte> range_;
};

// Pre-faults the range. One call is faster than a fault for each page, and reports a failing disk
// as an error. Old kernels do not know the advice.
bool populate(std::span<std::byte> range, int advice) {
  return madvise(range.data(), range.size(), advice) == 0 || errno == EINVAL;
}

// Fills `bytes` from the start of the file. False if the file is shorter.
bool readAll(int file, std::span<std::byte> bytes) {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = pread(file, &bytes[done], bytes.size() - done, static_cast<off_t>(done));
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

// Huge pages would be faster in a loop of runs, but after a pause a virtual machine's host has
// taken them back, and each then costs milliseconds.
bool copyFile(int file, std::span<std::byte> range) {
  return populate(range, MADV_POPULATE_WRITE) && readAll(file, range);
}

bool mapFile(int file, std::span<std::byte> range) {
  return mmap(range.data(), range.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file,
              0) != MAP_FAILED &&
         populate(range, MADV_POPULATE_READ);
}

bool writeAll(int file, Content bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    bytes = bytes.subspan(std::max<ssize_t>(written, 0));
  }
  return true;
}

// Sets errno if it fails. There is no fsync: what a power cut tears, the checksum finds.
bool replaceFile(const std::string& path, mode_t mode, const Header& header, Content content) {
  std::string draft = path + ".XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file.isOpen()) return false;
  if (writeAll(file.number(), {reinterpret_cast<const uint8_t*>(&header), sizeof(header)}) &&
      writeAll(file.number(), content) && fchmod(file.number(), mode) == 0 &&
      // Renaming over a file would make ext4 write the new one out at once.
      (unlink(path.c_str()) == 0 || errno == ENOENT) && rename(draft.c_str(), path.c_str()) == 0) {
    return true;
  }
  const int reason = errno;
  std::ignore = unlink(draft.c_str());  // a draft that stays is removed like an unused entry
  errno = reason;
  return false;
}

// Writing past this limit would end the process with SIGXFSZ.
size_t fileSizeLimit() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : 0;
}

}  // namespace

std::optional<Store> Store::open(size_t capacity) {
  const std::string_view named = environmentVariable("XDG_CACHE_HOME");
  if (named.starts_with('/')) return openIn(std::string(named), capacity);
  const std::string_view home = environmentVariable("HOME");
  if (home.starts_with('/')) return openIn(fmt::format("{}/.cache", home), capacity);
  return passOver("the cache", "neither XDG_CACHE_HOME nor HOME names a folder");
}

std::optional<Store> Store::openIn(const std::string& caches, size_t capacity) {
  if (!makeOwnFolder(caches)) return passOver(caches, "it is not a folder of this user's");
  std::string folder = caches;
  for (const char* level : {"/breve", "/breve/entries"}) {
    folder = caches + level;
    if (!makePrivateFolder(folder)) {
      return passOver(folder, "it is not a folder that this user alone can write");
    }
  }
  return Store(Site::kCache, std::move(folder), capacity);
}

Store Store::ofInstallation(std::string folder) {
  return {Site::kInstallation, std::move(folder), kInstallationCapacity};
}

std::optional<Content> Store::read(std::string_view kind, Digest key, Place place) const {
  const NoSafepoint noSafepoint;
  const std::string name = nameOf(kind, key);
  const std::string path = folder_ + '/' + name;
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status{};
  if (!file.isOpen() || fstat(file.number(), &status) != 0) {
    return passOver(name, errno == ENOENT ? "there is no such entry yet" : std::strerror(errno));
  }
  // The installation's files need not be private: whoever can write there can replace libjvm.so
  // too.
  if (!S_ISREG(status.st_mode) || (site_ == Site::kCache && !isPrivate(status))) {
    return passOver(name, "it is not a file that this user alone can write");
  }
  // The size is checked first, so that a huge file in an entry's place takes no memory.
  const size_t size = status.st_size;
  Header header{};
  if (!readAll(file.number(), std::as_writable_bytes(std::span(&header, 1))) ||
      header.fileSize != size) {
    return passOver(name, "it is damaged");
  }
  Room room(size, place);
  if (room.range().size() < size) return passOver(name, "there is no room for it");
  const std::span<std::byte> whole = room.range().first(size);
  if (!(site_ == Site::kCache ? copyFile : mapFile)(file.number(), whole)) {
    return passOver(name, "it cannot be read");
  }
  const Content content =
      Content(reinterpret_cast<const uint8_t*>(whole.data()), size).subspan(sizeof(Header));
  if (header != Header::of(key, content)) return passOver(name, "it is damaged");
  room.keep();
  if (std::chrono::system_clock::now().time_since_epoch() - lastUseOf(status) > kUsePrecision) {
    // If this fails, the entry is only removed sooner.
    std::ignore = futimens(file.number(), nullptr);
  }
  publish(CacheConsulted{name, CacheOutcome::kRead, fmt::format("{} bytes", size)});
  return content;
}

bool Store::write(std::string_view kind, Digest key, Content content) const {
  const NoSafepoint noSafepoint;
  const std::string name = nameOf(kind, key);
  const size_t size = sizeof(Header) + content.size();
  std::string_view failure;
  if (site_ == Site::kInstallation && !makePublishedFolder(folder_)) {
    failure = "this user cannot write the installation";
  } else if (size > std::min(capacity_, fileSizeLimit())) {
    failure = "it is larger than the limit";
  } else if (!replaceFile(folder_ + '/' + name,
                          site_ == Site::kCache ? kPrivateMode : kPublishedMode,
                          Header::of(key, content), content)) {
    failure = std::strerror(errno);
  }
  if (failure.empty()) {
    publish(CacheConsulted{name, CacheOutcome::kSaved, fmt::format("{} bytes", size)});
  } else {
    publish(CacheConsulted{name, CacheOutcome::kNotSaved, failure});
  }
  shrinkTo(capacity_);
  return failure.empty();
}

std::vector<Store::File> Store::files() const {
  std::vector<File> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder_, error), end; entry != end;
       entry.increment(error)) {
    struct stat status{};
    if (lstat(entry->path().c_str(), &status) == 0 && !S_ISDIR(status.st_mode)) {
      files.push_back({entry->path().filename(), static_cast<size_t>(status.st_size),
                       lastUseOf(status).count()});
    }
  }
  std::ranges::sort(files, std::greater(), &File::lastUse);
  return files;
}

bool Store::shrinkTo(size_t size) const {
  bool succeeded = true;
  size_t total = 0;
  for (const File& file : files()) {
    // An empty file counts too, or killed writers could leave any number of them.
    total += std::max<size_t>(file.size, 1);
    if (total <= size) continue;
    if (unlink((folder_ + '/' + file.name).c_str()) == 0) {
      publish(CacheConsulted{file.name, CacheOutcome::kRemoved, "it was the least recently used"});
    } else {
      succeeded &= errno == ENOENT;
    }
  }
  return succeeded;
}

}  // namespace breve::runtime
