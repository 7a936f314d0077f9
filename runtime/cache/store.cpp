#include "runtime/cache/store.h"

#include <dirent.h>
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
#include <utility>

#include "runtime/installation/jdk.h"
#include "runtime/installation/private_folder.h"
#include "vm/base/address_space.h"
#include "vm/base/events.h"
#include "vm/base/near.h"

namespace breve::runtime {
namespace {

using Content = std::span<const uint8_t>;

// An entry's time of last use is kept to this precision, so that most reads write nothing.
constexpr std::chrono::minutes kUsePrecision{1};

// A file is this, and then the content.
struct Header {
  uint64_t low;
  uint64_t high;

  // Only the user can write an entry, so a checksum that finds accidents is enough.
  static Header of(Digest key, Content content) {
    const XXH128_hash_t checksum =
        XXH3_128bits_withSeed(content.data(), content.size(), key.hash());
    return {checksum.low64, checksum.high64};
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
    if (isOpen()) close(number_);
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

// Returns the whole range that it has taken, which the file begins. Empty if it cannot be done.
Content mapNear(int file, size_t size, Store::Place place) {
  const bool isImage = place == Store::Place::kImageRange;
  const std::span<std::byte> range = isImage ? reserveImageRange() : reserveBelow(kNearLimit, size);
  if (range.empty()) return {};
  // Unlike a fault, this reports a failing disk as an error. Old kernels do not know the advice.
  if (size > range.size() ||
      mmap(range.data(), size, PROT_READ | (isImage ? PROT_WRITE : 0), MAP_PRIVATE | MAP_FIXED,
           file, 0) == MAP_FAILED ||
      (madvise(range.data(), size, MADV_POPULATE_READ) != 0 && errno != EINVAL)) {
    munmap(range.data(), range.size());
    return {};
  }
  return {reinterpret_cast<const uint8_t*>(range.data()), range.size()};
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
bool replaceFile(const std::string& path, const Header& header, Content content) {
  std::string draft = path + ".XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file.isOpen()) return false;
  if (writeAll(file.number(), {reinterpret_cast<const uint8_t*>(&header), sizeof(header)}) &&
      writeAll(file.number(), content)) {
    unlink(path.c_str());  // renaming over a file would make ext4 write the new one out at once
    if (rename(draft.c_str(), path.c_str()) == 0) return true;
  }
  const int reason = errno;
  unlink(draft.c_str());
  errno = reason;
  return false;
}

// Writing past it would end the process with SIGXFSZ.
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
  return Store(std::move(folder), capacity);
}

std::optional<Content> Store::read(std::string_view kind, Digest key, Place place) const {
  const std::string name = nameOf(kind, key);
  const std::string path = folder_ + '/' + name;
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status{};
  if (!file.isOpen() || fstat(file.number(), &status) != 0) {
    return passOver(name, errno == ENOENT ? "there is no such entry yet" : std::strerror(errno));
  }
  if (!S_ISREG(status.st_mode) || !isPrivate(status)) {
    return passOver(name, "it is not a file that this user alone can write");
  }
  if (std::cmp_less(status.st_size, sizeof(Header))) return passOver(name, "it is damaged");
  const Content range = mapNear(file.number(), status.st_size, place);
  if (range.empty()) return passOver(name, "it cannot be mapped");

  const Content whole = range.first(status.st_size);
  const Content content = whole.subspan(sizeof(Header));
  if (*reinterpret_cast<const Header*>(whole.data()) != Header::of(key, content)) {
    munmap(const_cast<uint8_t*>(range.data()), range.size());
    return passOver(name, "it is damaged");
  }
  if (std::chrono::system_clock::now().time_since_epoch() - lastUseOf(status) > kUsePrecision) {
    futimens(file.number(), nullptr);
  }
  publish(CacheConsulted{name, CacheOutcome::kRead, fmt::format("{} bytes", whole.size())});
  return content;
}

bool Store::write(std::string_view kind, Digest key, Content content) const {
  const std::string name = nameOf(kind, key);
  const size_t size = sizeof(Header) + content.size();
  std::string_view failure;
  if (size > std::min(capacity_, fileSizeLimit())) {
    failure = "it is larger than the limit";
  } else if (!replaceFile(folder_ + '/' + name, Header::of(key, content), content)) {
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
  DIR* listing = opendir(folder_.c_str());
  if (listing == nullptr) return files;
  while (const dirent* entry = readdir(listing)) {
    struct stat status{};
    if (fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        !S_ISDIR(status.st_mode)) {
      files.push_back(
          {entry->d_name, static_cast<size_t>(status.st_size), lastUseOf(status).count()});
    }
  }
  closedir(listing);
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
