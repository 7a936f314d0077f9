// The collector's own arrays. They are sized for the worst case, but lie in address space that
// costs memory only once it is touched, so a collection never has to ask for more. Only the part
// that can be needed is accessible, because mlockall makes every accessible page resident.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "vm/base/address_space.h"
#include "vm/model/object.h"

namespace breve {

// The first address that a Reference cannot name.
inline constexpr size_t kReferenceLimit = size_t{1} << (32 + kReferenceShift);

inline uintptr_t addressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

class SideMapping {
 public:
  SideMapping(size_t size, size_t accessible);
  SideMapping(const SideMapping&) = delete;
  SideMapping& operator=(const SideMapping&) = delete;
  ~SideMapping();

  std::span<std::byte> accessible() const { return bytes_.first(accessible_); }
  std::byte* data() const { return bytes_.data(); }
  // Makes at least the first `size` bytes accessible. False if the system refuses.
  bool open(size_t size);

 private:
  std::span<std::byte> bytes_;
  size_t accessible_ = 0;
};

// Starts as zeros.
template <typename T>
class SideTable {
 public:
  explicit SideTable(size_t count) : SideTable(count, count) {}
  SideTable(size_t count, size_t accessible)
      : mapping_(count * sizeof(T), accessible * sizeof(T)) {}

  bool open(size_t count) { return mapping_.open(count * sizeof(T)); }

  T* data() const { return reinterpret_cast<T*>(mapping_.data()); }
  T& operator[](size_t index) const { return data()[index]; }
  // Gives the memory back.
  void clear() const { discardPages(mapping_.accessible()); }

 private:
  SideMapping mapping_;
};

}  // namespace breve
