// Free stretches of the old generation, in queues by size. A sweep adds them in the order of their
// addresses, so promotion moves through memory in one direction.
#pragma once

#include <array>
#include <bit>
#include <deque>
#include <optional>
#include <span>

#include "vm/base/page_supply.h"
#include "vm/heap/heap_bitmap.h"

namespace breve {

class Holes {
 public:
  using Extent = std::span<std::byte>;

  // Most objects would not fit a smaller hole. It waits for a neighbour to die.
  static constexpr size_t kSmallest = 32;
  static constexpr size_t kLargest = kHugePageSize;

  size_t bytes() const { return bytes_; }

  // Ignores a hole that is too small.
  void add(Extent hole) {
    if (hole.size() >= kSmallest) queueFor(hole).push_back(pack(hole));
  }
  // For a hole that should be used before the others of its size.
  void addFirst(Extent hole) {
    if (hole.size() >= kSmallest) queueFor(hole).push_front(pack(hole));
  }

  // One of the smallest holes that hold `size` bytes. Empty if none is found.
  Extent take(size_t size) {
    size = std::max(size, kSmallest);
    const size_t own = classOf(size);
    // An object is often replaced by one of the same size, whose class also has smaller holes.
    for (int tries = 0; tries < 2 && (occupied_ >> own & 1) != 0; ++tries) {
      Queue& queue = *queues_[own];
      if (queue.front().size >= size) return takeFirstOf(queue);
      queue.push_back(queue.front());
      queue.pop_front();
    }
    const uint64_t larger = occupied_ >> own >> 1;
    return larger == 0 ? Extent() : takeFirstOf(*queues_[own + 1 + std::countr_zero(larger)]);
  }

  // The hole of the largest possible size that would be used last. Empty if there is none.
  Extent takeLastOfLargest() {
    if ((occupied_ >> classOf(kLargest) & 1) == 0) return {};
    Queue& queue = *queues_[classOf(kLargest)];
    const Extent hole = unpack(queue.back());
    queue.pop_back();
    return noteTaken(hole);
  }

 private:
  struct Hole {
    uint32_t firstWord;
    uint32_t size;
  };
  using Queue = std::deque<Hole>;

  // Each doubling of the size is divided into this many bits' worth of classes.
  static constexpr size_t kFineBits = 1;
  static constexpr size_t kClasses = 64;

  static constexpr size_t classOf(size_t size) {
    const size_t shift = std::bit_width(size) - 1 - kFineBits;
    return (shift << kFineBits) + (size >> shift);
  }
  static Hole pack(Extent hole) {
    return {static_cast<uint32_t>(wordOf(hole.data())), static_cast<uint32_t>(hole.size())};
  }
  static Extent unpack(Hole hole) { return {addressOfWord(hole.firstWord), hole.size}; }

  Queue& queueFor(Extent hole) {
    assert(hole.size() <= kLargest);
    const size_t sizeClass = classOf(hole.size());
    occupied_ |= uint64_t{1} << sizeClass;
    bytes_ += hole.size();
    return queues_[sizeClass] ? *queues_[sizeClass] : queues_[sizeClass].emplace();
  }
  Extent takeFirstOf(Queue& queue) {
    const Extent hole = unpack(queue.front());
    queue.pop_front();
    return noteTaken(hole);
  }
  Extent noteTaken(Extent hole) {
    const size_t sizeClass = classOf(hole.size());
    if (queues_[sizeClass]->empty()) occupied_ &= ~(uint64_t{1} << sizeClass);
    bytes_ -= hole.size();
    return hole;
  }

  std::array<std::optional<Queue>, kClasses> queues_;  // even an empty deque takes memory
  uint64_t occupied_ = 0;
  size_t bytes_ = 0;
};

}  // namespace breve
