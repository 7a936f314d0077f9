// One bit for each word that a Reference can name. A marked object that can move has all its bits
// set, so counting bits tells where it slides to.
#pragma once

#include <algorithm>
#include <bit>

#include "vm/heap/side_table.h"

namespace breve {

// Positions are addresses in units of kObjectAlignment, as a Reference is.
inline size_t wordOf(const void* address) { return addressOf(address) >> kReferenceShift; }
inline size_t wordOf(Reference reference) { return static_cast<size_t>(reference); }
inline Object* objectAtWord(size_t word) { return expand(static_cast<Reference>(word)); }

class MarkBitmap {
 public:
  static constexpr size_t kBlockWords = 64;
  static constexpr size_t kBlocks = (kReferenceLimit >> kReferenceShift) / kBlockWords + 1;

  // How many blocks the addresses up to `end` have.
  static size_t blocksUpTo(uintptr_t end) { return (end >> kReferenceShift) / kBlockWords + 1; }

  explicit MarkBitmap(uintptr_t heapEnd = kReferenceLimit)
      : blocks_(kBlocks, blocksUpTo(heapEnd)) {}

  bool isMarked(size_t word) const { return (block(word) & bit(word)) != 0; }

  // False if it was marked already.
  bool mark(size_t word) {
    if (isMarked(word)) return false;
    block(word) |= bit(word);
    return true;
  }

  void markRange(size_t begin, size_t count) {
    uint64_t* first = &block(begin);
    uint64_t* last = &block(begin + count - 1);
    const uint64_t head = ~(bit(begin) - 1);
    const uint64_t tail = (bit(begin + count - 1) << 1) - 1;
    if (first == last) [[likely]] {
      *first |= head & tail;
    } else {
      *first |= head;
      std::fill(first + 1, last, ~uint64_t{0});
      *last |= tail;
    }
  }

  // The first marked, or unmarked, word in [begin, end). `end` if there is none.
  size_t findMarked(size_t begin, size_t end) const { return find(begin, end, 0); }
  size_t findUnmarked(size_t begin, size_t end) const { return find(begin, end, ~uint64_t{0}); }

  // The marked words in the block that holds `word`: all of them, or those before `word`.
  uint32_t countInBlock(size_t word) const { return std::popcount(block(word)); }
  uint32_t countBefore(size_t word) const { return std::popcount(block(word) & (bit(word) - 1)); }

  void clear() { blocks_.clear(); }

 private:
  static uint64_t bit(size_t word) { return uint64_t{1} << word % kBlockWords; }
  uint64_t& block(size_t word) const { return blocks_[word / kBlockWords]; }

  size_t find(size_t word, size_t end, uint64_t flip) const {
    for (; word < end; word = alignUp(word + 1, kBlockWords)) {
      const uint64_t rest = (block(word) ^ flip) >> word % kBlockWords;
      if (rest != 0) return std::min(word + std::countr_zero(rest), end);
    }
    return end;
  }

  SideTable<uint64_t> blocks_;
};

}  // namespace breve
