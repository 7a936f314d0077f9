// Eden, or one of the two survivor spaces. It fills from its start, and a collection empties it but
// for the arrays that JNI critical sections have pinned. Allocation then passes over those.
#pragma once

#include <vector>

#include "vm/heap/region.h"

namespace breve {

class YoungSpace {
 public:
  using Extent = std::span<std::byte>;

  YoungSpace(Extent memory, HeapTables& tables) : region_(memory, tables) {}

  Extent memory() const { return region_.memory(); }
  // Takes in every object.
  Extent occupied() const;
  size_t used() const { return region_.used() + pinnedBytes_; }
  size_t resident() const { return region_.untouched() - memory().data(); }
  bool contains(const void* address) const;
  bool hasRoomFor(size_t size) const { return region_.room() >= size + pinnedBytes_; }

  // `wanted` bytes, or if they are not to be had, `size`. Empty if neither are.
  Extent take(size_t size, size_t wanted);
  // Has no effect unless `unused` was the last to be taken.
  void giveBack(Extent unused) {
    if (unused.data() + unused.size() == region_.top()) region_.lowerTo(unused.data());
  }

  // Keeps those of `pinned` that lie here. With `poisons`, what is vacated is overwritten, and is
  // reused late.
  void empty(std::span<const Extent> pinned, bool poisons);

  void supply(size_t size) { region_.supply(size); }
  // Gives back the unused memory beyond the first `kept` bytes.
  void trim(size_t kept) { region_.trim(std::max(kept, occupied().size())); }

 private:
  Region region_;
  std::vector<Extent> pinned_;  // those above the top, from the highest down
  size_t pinnedBytes_ = 0;
};

// Overwrites vacated memory, so that a stale pointer shows at once.
void poison(std::span<std::byte> vacated);

}  // namespace breve
