// A folder of files named KIND-KEY that are kept between runs. There are two such folders:
//
//   the user's cache   Cleaners and backups may delete or overwrite these files at any moment, so
//                      reading copies an entry into the process's own memory and checks the copy.
//   the installation   These lie beside libjvm.so and are mapped as it is, which costs far less.
//
// An entry is written whole under another name and then renamed, so any number of processes may
// share a folder and be killed at any moment. It is checked against its checksum each time it is
// read. Nothing here throws or waits for a lock: whatever goes wrong is a miss, which a
// CacheConsulted event explains. Any thread may call, and it is no safepoint.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/base/digest.h"

namespace breve::runtime {

class Store {
 public:
  // A start-up image and the classes of a large program take about 3 MiB each.
  static constexpr size_t kDefaultCapacity = size_t{256} << 20;

  // The size of what comes before an entry's content, in its file and in memory.
  static constexpr size_t kHeaderSize = 32;

  enum class Place : uint8_t { kAnywhereNear, kImageRange };

  struct File {
    std::string name;
    size_t size;
    int64_t lastUse;  // in nanoseconds since the epoch
  };

  // The user's store, made if need be. Nothing if there is no folder that is this user's alone.
  static std::optional<Store> open(size_t capacity = kDefaultCapacity);
  // Like `open`, with `caches` in place of $XDG_CACHE_HOME.
  static std::optional<Store> openIn(const std::string& caches, size_t capacity);
  // The store in a folder of Breve's installation. All users read it, and only the installation's
  // owner writes it.
  static Store ofInstallation(std::string folder);

  // The key stands for all that the content depends on. The content is 16-aligned, lies in near
  // memory, and stays there until the process ends. Writing to it does not change the file.
  std::optional<std::span<const uint8_t>> read(std::string_view kind, Digest key,
                                               Place place = Place::kAnywhereNear) const;
  // Replaces the entry, and removes the least recently used ones to stay within the capacity.
  bool write(std::string_view kind, Digest key, std::span<const uint8_t> content) const;

  const std::string& folder() const { return folder_; }
  size_t capacity() const { return capacity_; }
  // The most recently used come first. Includes the drafts that killed writers have left.
  std::vector<File> files() const;
  // Removes files until at most `size` bytes are left. False if that could not be done.
  bool shrinkTo(size_t size) const;

 private:
  enum class Site : uint8_t { kCache, kInstallation };

  Store(Site site, std::string folder, size_t capacity)
      : site_(site), folder_(std::move(folder)), capacity_(capacity) {}

  Site site_;
  std::string folder_;
  size_t capacity_;
};

}  // namespace breve::runtime
