// The collector's own arrays. They are sized for the worst case, but lie in address space that
// costs memory only once it is touched. The parts that are not needed yet are not writable, because
// `ulimit -d` counts every page that is, and mlockall makes it resident.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "vm/base/address_space.h"
#include "vm/model/object.h"

namespace breve {

inline uintptr_t addressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// Makes the bytes from `begin` to `end` writable, and the rest of the huge pages that they lie in,
// as far as those are in `mapping`. False if the system refuses.
[[nodiscard]] bool openAround(std::span<std::byte> mapping, size_t begin, size_t end);

class SideMapping {
 public:
  SideMapping(size_t size, Access access);
  SideMapping(const SideMapping&) = delete;
  SideMapping& operator=(const SideMapping&) = delete;
  ~SideMapping();

  std::span<std::byte> bytes() const { return bytes_; }
  void clearFrom(size_t offset) const;

 private:
  std::span<std::byte> bytes_;
};

// Starts as zeros.
template <typename T>
class SideTable {
 public:
  explicit SideTable(size_t count, Access access = Access::kWrite)
      : mapping_(count * sizeof(T), access) {}

  [[nodiscard]] bool open(size_t begin, size_t end) {
    return openAround(bytes(), begin * sizeof(T), end * sizeof(T));
  }

  std::span<std::byte> bytes() const { return mapping_.bytes(); }
  T* data() const { return reinterpret_cast<T*>(bytes().data()); }
  T& operator[](size_t index) const { return data()[index]; }
  // These give the memory back.
  void clear() const { discardPages(bytes()); }
  void clearFrom(size_t index) const { mapping_.clearFrom(index * sizeof(T)); }

 private:
  SideMapping mapping_;
};

}  // namespace breve
