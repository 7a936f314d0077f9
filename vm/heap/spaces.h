// Where objects lie, from low addresses to high:
//
//   | pinned |  ...  | old ->        <- large | survivor | eden | survivor |
//
// The gap above the old generation always has room for the whole young one, so neither kind of
// collection can run out of space half-way.
#pragma once

#include <array>

#include "vm/heap/large_space.h"
#include "vm/heap/mark_bitmap.h"
#include "vm/heap/old_space.h"
#include "vm/heap/pinned_space.h"

namespace breve {

// Address space, in multiples of kHugePageSize.
struct Reservation {
  size_t pinned;
  size_t tenured;  // shared by the old generation and the large arrays
  size_t eden;
  size_t survivor;  // each of the two
};

struct Spaces {
  // Refuses to start if the addresses are not to be had.
  explicit Spaces(const Reservation& reservation);

  Region& survivors() { return survivorPair[occupiedSurvivor]; }
  const Region& survivors() const { return survivorPair[occupiedSurvivor]; }
  Region& spareSurvivors() { return survivorPair[1 - occupiedSurvivor]; }

  size_t copyableBytes() const { return eden.used() + survivors().used(); }
  size_t tenuredBytes() const { return old.used() + large.tenuredBytes() + pinned.used(); }
  size_t used() const { return copyableBytes() + old.used() + large.used() + pinned.used(); }

  bool isLarge(const void* address) const {
    return addressOf(address) >= addressOf(large.bottom()) && !isCopyable(address);
  }
  // In eden or a survivor region.
  bool isCopyable(const void* address) const {
    return addressOf(address) >= addressOf(survivorPair[0].memory().data());
  }
  bool isYoung(const Object* object) const {
    return isCopyable(object) || (isLarge(object) && large.isYoung(object));
  }
  bool canMove(const Object* object) const { return isCopyable(object) || old.contains(object); }

  // Both are empty if there is no room. Neither zeroes the memory.
  std::span<std::byte> allocateInEden(size_t size);
  std::span<std::byte> allocateLarge(size_t size, bool holdsReferences);

  // Pre-faults memory for the promotion of `size` bytes.
  void supplyOld(size_t size);

  // Empties eden and the occupied survivor region, whose objects have been moved out.
  void emptyCopyable();

  PinnedSpace pinned;
  std::span<std::byte> memory;  // of all spaces but `pinned`
  OldSpace old;
  LargeSpace large;
  std::array<Region, 2> survivorPair;
  size_t occupiedSurvivor = 0;
  Region eden;

  // Whether vacated memory is overwritten and reused late, so that a stale pointer shows at once.
  bool poisons = false;

  // All bits are clear between collections.
  MarkBitmap marks;
  // Objects that await scanning. There is room for every object.
  SideTable<Reference> workList;
  // Where compaction moves the first live word of each block of `marks`.
  SideTable<uint32_t> destinations;
};

void poison(std::span<std::byte> vacated);

}  // namespace breve
