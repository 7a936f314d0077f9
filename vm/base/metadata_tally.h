// A count of all native memory that only the unloading of classes and loaders gives back: arenas,
// the loaders' tables and machine code. A full collection is due when it has grown enough.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace breve {

inline constinit std::atomic<size_t> metadataTally = 0;

// No arena grows beyond this tally, which leaves the rest of near space to cards and pinned
// objects.
inline constexpr size_t kMostMetadata = size_t{1} << 30;

// The standard allocator, but what it holds is part of the tally.
template <typename T>
struct TalliedAllocator {
  using value_type = T;

  TalliedAllocator() = default;
  template <typename Other>
  TalliedAllocator(const TalliedAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) {
    T* memory = std::allocator<T>().allocate(count);
    metadataTally += bytesFor(count);
    return memory;
  }
  void deallocate(T* memory, size_t count) {
    metadataTally -= bytesFor(count);
    std::allocator<T>().deallocate(memory, count);
  }
  bool operator==(const TalliedAllocator&) const = default;

 private:
  static constexpr size_t kMallocOverhead = 16;

  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer
  static size_t bytesFor(size_t count) { return count * sizeof(T) + kMallocOverhead; }
};

template <typename T>
using TalliedVector = std::vector<T, TalliedAllocator<T>>;
template <typename T>
using TalliedList = std::list<T, TalliedAllocator<T>>;
template <typename T>
using TalliedSet = std::unordered_set<T, std::hash<T>, std::equal_to<T>, TalliedAllocator<T>>;
template <typename Key, typename Value>
using TalliedMap = std::unordered_map<Key, Value, std::hash<Key>, std::equal_to<Key>,
                                      TalliedAllocator<std::pair<const Key, Value>>>;

template <typename T, typename... Arguments>
std::shared_ptr<T> makeTallied(Arguments&&... arguments) {
  return std::allocate_shared<T>(TalliedAllocator<T>(), std::forward<Arguments>(arguments)...);
}

}  // namespace breve
