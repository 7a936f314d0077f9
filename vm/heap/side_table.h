// The collector's own arrays. They are sized for the worst case, but lie in address space that
// costs memory only once it is touched, so a collection never has to ask for more.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "vm/base/address_space.h"
#include "vm/heap/object.h"

namespace breve {

// The first address that a Reference cannot name.
inline constexpr size_t kReferenceLimit = size_t{1} << (32 + kReferenceShift);

inline uintptr_t addressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

class SideMapping {
 public:
  explicit SideMapping(size_t size);
  SideMapping(const SideMapping&) = delete;
  SideMapping& operator=(const SideMapping&) = delete;
  ~SideMapping();

  std::span<std::byte> bytes() const { return bytes_; }

 private:
  std::span<std::byte> bytes_;
};

// Starts as zeros.
template <typename T>
class SideTable {
 public:
  explicit SideTable(size_t count) : mapping_(count * sizeof(T)) {}

  T* data() const { return reinterpret_cast<T*>(mapping_.bytes().data()); }
  T& operator[](size_t index) const { return data()[index]; }
  // Gives the memory back.
  void clear() const { discardPages(mapping_.bytes()); }

 private:
  SideMapping mapping_;
};

}  // namespace breve
