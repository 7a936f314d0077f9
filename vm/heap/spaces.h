// Where objects lie, from low addresses to high:
//
//   | pinned |  ...  | old ->        <- large | survivor | eden | survivor |
//
// The gap above the old generation always has room for the whole young one, so neither kind of
// collection can run out of space half-way.
#pragma once

#include <array>

#include "vm/heap/large_space.h"
#include "vm/heap/old_space.h"
#include "vm/heap/pinned_space.h"
#include "vm/heap/young_space.h"

namespace breve {

// The first address that a Reference cannot name.
constexpr uintptr_t referenceLimit(uint32_t shift) { return uintptr_t{1} << (32 + shift); }

// Address space, in multiples of kHugePageSize.
struct Reservation {
  size_t movable() const { return tenured + eden + 2 * survivor; }

  size_t pinned;
  size_t tenured;  // shared by the old generation and the large arrays
  size_t eden;
  size_t survivor;  // each of the two
};

// How far the scans of the cards that stopped early have come, since the last that did not. Once
// they have come round, the next does not stop.
struct Refinement {
  size_t nextChunk = 0;
  size_t chunksDone = 0;
};

struct Spaces {
  // Refuses to start if the addresses are not to be had.
  explicit Spaces(const Reservation& reservation);

  YoungSpace& survivors() { return survivorPair[occupiedSurvivor]; }
  const YoungSpace& survivors() const { return survivorPair[occupiedSurvivor]; }
  YoungSpace& spareSurvivors() { return survivorPair[1 - occupiedSurvivor]; }
  std::array<YoungSpace*, 3> youngSpaces() { return {&eden, &survivors(), &spareSurvivors()}; }

  size_t copyableBytes() const {
    return eden.used() + survivorPair[0].used() + survivorPair[1].used();
  }
  size_t tenuredBytes() const { return old.used() + large.tenuredBytes() + pinned.used(); }
  size_t used() const { return copyableBytes() + old.used() + large.used() + pinned.used(); }
  // The bytes that take memory, in use or not.
  size_t resident() const;

  bool isLarge(const void* address) const {
    return addressOf(address) >= addressOf(large.bottom()) && !isCopyable(address);
  }
  // In eden or a survivor region.
  bool isCopyable(const void* address) const {
    return addressOf(address) >= addressOf(survivorPair[0].memory().data());
  }
  bool isYoung(const Object* object) const { return isCopyable(object) || large.isYoung(object); }
  bool canMove(const Object* object) const { return isCopyable(object) || old.contains(object); }

  // Both are empty if there is no room. Neither zeroes the memory.
  std::span<std::byte> allocateInEden(size_t size, size_t wanted = 0);
  std::span<std::byte> allocateLarge(size_t size, bool holdsReferences);

  // Whether a young collection is sure to have room.
  bool canPromoteAll(size_t moreBytes = 0) {
    const size_t growth = OldSpace::mostGrowth(copyableBytes() + moreBytes);
    return old.top() + growth <= large.bottom() && old.makeRoom(growth);
  }
  // Gives back free memory beyond the spare amounts. False if the time was up first.
  bool release(size_t oldSpare, size_t largeSpare, TimeIsUp timeIsUp);

  // Pre-faults memory for the promotion of `size` bytes.
  void supplyOld(size_t size);

  std::span<std::byte> pinnedMemory;
  std::span<std::byte> memory;  // of the other spaces
  HeapTables tables;
  PinnedSpace pinned;
  OldSpace old;
  LargeSpace large;
  std::array<YoungSpace, 2> survivorPair;
  size_t occupiedSurvivor = 0;
  YoungSpace eden;

  // Whether vacated memory is overwritten and reused late, so that a stale pointer shows at once.
  bool poisons = false;
  Refinement refinement;
};

}  // namespace breve
