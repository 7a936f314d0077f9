// Address ranges at the low end of the process, where 32-bit words can name them.
//
//   below  2 GiB   code cache, card table, metadata arenas, small pinned objects
//   below 32 GiB   the rest of the Java heap (a reference is its address shifted right by 3)
//   below 1 TiB    a larger heap, with a larger shift
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace breve {

inline constexpr size_t kKiB = 1024;
inline constexpr size_t kMiB = 1024 * kKiB;
inline constexpr size_t kGiB = 1024 * kMiB;

// `alignment` is a power of two.
constexpr size_t alignUp(size_t value, size_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

size_t pageSize();

// What `ulimit -v` lets this process map, touched or not.
size_t mappableBytes();
// Under such a limit, keeps malloc from reserving 64 MiB for each thread until nothing is left.
void spareScarceAddresses();

enum class Access : uint8_t { kNone, kRead, kWrite };

// These map `size` zeroed bytes, whose pages cost memory only once touched. They return an empty
// span if no such range is free.
std::span<std::byte> reserveAnywhere(size_t size, Access access);
// The range ends at or below `limit`.
std::span<std::byte> reserveBelow(uintptr_t limit, size_t size, Access access = Access::kWrite);
// The range starts at a near address, and takes little of the near space however long it is.
std::span<std::byte> reserveFromNear(size_t size, Access access);

// False if the system refuses. `range` starts a page.
[[nodiscard]] bool allow(Access access, std::span<std::byte> range);

// Maps the range for the boot image. Its address is the same in every run, so what lies in it can
// be saved with its pointers. Returns an empty span if the range is taken.
std::span<std::byte> reserveImageRange();

// Makes the whole pages within `range` read as zero, and gives them back if the system takes them.
void discardPages(std::span<std::byte> range);

// Ends a mapping of zeroed memory. The system refuses if the hole would take the process beyond its
// limit on mappings; the addresses are then lost, but not the memory.
void unmap(std::span<std::byte> range);

}  // namespace breve
