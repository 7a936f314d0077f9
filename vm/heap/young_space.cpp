#include "vm/heap/young_space.h"

#include <algorithm>
#include <functional>

namespace breve {
namespace {

// Read as a class word or a reference, this pattern points to nothing that is mapped.
constexpr std::byte kPoison{0xff};
// A poisoned space starts where it last ended, within this part of its memory.
constexpr size_t kMemoryPerWandering = 4;
constexpr size_t kFarthestStart = 256 * kKiB;

bool holds(std::span<const std::byte> range, const void* address) {
  return addressOf(address) - addressOf(range.data()) < range.size();
}

}  // namespace

YoungSpace::Extent YoungSpace::occupied() const {
  return {memory().data(), pinned_.empty() ? region_.top() : &pinned_.front().back() + 1};
}

bool YoungSpace::contains(const void* address) const {
  return region_.contains(address) ||
         std::ranges::any_of(pinned_, [&](Extent array) { return holds(array, address); });
}

YoungSpace::Extent YoungSpace::take(size_t size, size_t wanted) {
  while (!pinned_.empty() && pinned_.back().data() < region_.top() + size) {
    region_.take(&pinned_.back().back() + 1 - region_.top());
    pinnedBytes_ -= pinned_.back().size();
    pinned_.pop_back();
  }
  const size_t room = pinned_.empty() ? region_.room() : pinned_.back().data() - region_.top();
  if (room < size) return {};
  if (room >= wanted) size = wanted;
  if (!region_.makeRoom(size)) return {};
  return {region_.take(size), size};
}

void YoungSpace::empty(std::span<const Extent> pinned, bool poisons) {
  pinned_.clear();
  pinnedBytes_ = 0;
  for (const Extent array : pinned) {
    if (!holds(memory(), array.data())) continue;
    pinned_.push_back(array);
    pinnedBytes_ += array.size();
  }
  std::ranges::sort(pinned_, std::greater(), &Extent::data);
  size_t start = 0;
  if (poisons && pinned_.empty()) {
    poison(region_.filled());
    start = region_.top() - memory().data();
  }
  region_.restart(start < std::min(kFarthestStart, memory().size() / kMemoryPerWandering) ? start
                                                                                          : 0);
}

void poison(std::span<std::byte> vacated) { std::ranges::fill(vacated, kPoison); }

}  // namespace breve
