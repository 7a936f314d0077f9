// Bump allocation of metadata in near memory. An arena belongs to a class loader and is freed with
// it, without running destructors. Any thread may allocate, and doing so is never a safepoint.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "vm/base/mutex.h"

namespace breve {

class Arena {
 public:
  Arena() = default;
  // For an arena that will hold very little.
  explicit Arena(uint32_t smallestChunk) : smallestChunk_(smallestChunk) {}
  // An arena that cannot grow beyond `room`, which is zeroed near memory that the caller owns.
  explicit Arena(std::span<std::byte> room)
      : top_(room.data()), end_(room.data() + room.size()), canGrow_(false) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // Zeroed and 8-aligned. Throws std::bad_alloc when the metadata space is full.
  void* allocate(size_t size);

  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }

  template <typename T>
  std::span<T> makeArray(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    T* elements = static_cast<T*>(allocate(count * sizeof(T)));
    std::uninitialized_value_construct_n(elements, count);
    return {elements, count};
  }

  template <typename T>
  std::span<T> copy(std::span<const T> source) {
    T* elements = static_cast<T*>(allocate(source.size_bytes()));
    std::uninitialized_copy(source.begin(), source.end(), elements);
    return {elements, source.size()};
  }

  // The copy is followed by a NUL.
  std::string_view copy(std::string_view text);

  // Takes over all of `other`'s memory. No other thread may be using `other`.
  void absorb(Arena& other);

  // Bytes that all arenas together hold.
  static size_t totalBytes();

 private:
  struct Chunk;

  std::span<std::byte> addChunk(size_t room);

  Mutex<LockRank::kArena> mutex_;
  Chunk* chunks_ = nullptr;
  std::byte* top_ = nullptr;
  std::byte* end_ = nullptr;
  size_t heldBytes_ = 0;
  uint32_t smallestChunk_ = 1024;
  bool canGrow_ = true;
};

}  // namespace breve
