// Pre-faulting. The first touch of a page is slow: about 0.4 ms for each MiB, and several times
// that in a virtual machine whose host has taken the page back. So memory that fills from its start
// gets huge pages, and a background thread touches them shortly before they are needed.
#pragma once

#include <cstddef>
#include <span>

#include "vm/base/address_space.h"

namespace breve {

inline constexpr size_t kHugePageSize = 2 * kMiB;

// A huge page costs all its memory at once, so a space has none in the part that a small program
// uses.
inline constexpr size_t kSmallPagedPart = 4 * kMiB;

void useHugePages(std::span<std::byte> range);

// How much of a space should be backed by memory while `used` bytes of it are filled.
size_t supplyFor(size_t used);

// Has the pages of `range` backed by memory soon, without changing what they hold. The range must
// stay mapped for good.
void supplyPages(std::span<std::byte> range);

// As discardPages, for a range that may still await its supply.
void withdrawPages(std::span<std::byte> range);

}  // namespace breve
