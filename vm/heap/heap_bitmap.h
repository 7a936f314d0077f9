// One bit for each word of the heap: for marks, and for where objects start.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <climits>

#include "vm/base/page_supply.h"
#include "vm/heap/side_table.h"

namespace breve {

// Positions are addresses in units of objectAlignment(), as a Reference is.
inline size_t wordOf(const void* address) { return addressOf(address) >> referenceShift; }
inline size_t wordsIn(size_t bytes) { return bytes >> referenceShift; }
inline size_t wordOf(Reference reference) { return static_cast<size_t>(reference); }
inline Object* objectAtWord(size_t word) { return expand(static_cast<Reference>(word)); }
inline std::byte* addressOfWord(size_t word) {
  return reinterpret_cast<std::byte*>(word << referenceShift);
}

// Where a function takes `isShared`, that says whether other threads may be setting bits too.
class HeapBitmap {
 public:
  static constexpr size_t kBlockWords = 64;

  // How many blocks the addresses up to `end` have.
  static size_t blocksUpTo(const void* end) { return wordOf(end) / kBlockWords + 1; }

  explicit HeapBitmap(const void* heapEnd, Access access = Access::kWrite)
      : blocks_(blocksUpTo(heapEnd), access) {}

  // Makes the bits for `range` writable. False if the system refuses.
  [[nodiscard]] bool open(std::span<const std::byte> range) {
    return blocks_.open(wordOf(range.data()) / kBlockWords,
                        blocksUpTo(range.data() + range.size()));
  }

  bool isSet(size_t word) const { return (bitsAround(word) & bit(word)) != 0; }

  // False if it was set already.
  [[gnu::always_inline]] bool set(size_t word, bool isShared = false) {
    return !isSet(word) && (add(word, bit(word), isShared) & bit(word)) == 0;
  }

  [[gnu::always_inline]] void setRange(size_t begin, size_t count, bool isShared = false) {
    const size_t last = begin + count - 1;
    const uint64_t head = ~(bit(begin) - 1);
    const uint64_t tail = (bit(last) << 1) - 1;
    if (begin / kBlockWords == last / kBlockWords) [[likely]] {
      add(begin, head & tail, isShared);
      return;
    }
    add(begin, head, isShared);
    for (size_t word = begin + kBlockWords; word / kBlockWords < last / kBlockWords;
         word += kBlockWords) {
      block(word).store(~uint64_t{0}, std::memory_order_relaxed);
    }
    add(last, tail, isShared);
  }

  // The first word in [begin, end) whose bit is set, or clear. `end` if there is none.
  size_t findSet(size_t begin, size_t end) const { return find(begin, end, 0); }
  size_t findClear(size_t begin, size_t end) const { return find(begin, end, ~uint64_t{0}); }
  // The last word in [lowest, word] whose bit is set. If there is none, a word outside that range.
  size_t findSetBackwards(size_t word, size_t lowest) const {
    for (size_t at = word; at >= lowest; at -= at % kBlockWords + 1) {
      const uint64_t rest = bitsAround(at) << (kBlockWords - 1 - at % kBlockWords);
      if (rest != 0) return at - std::countl_zero(rest);
    }
    return word + 1;
  }

  // The bits that are set in the block that holds `word`: all of them, or those before `word`.
  uint32_t countInBlock(size_t word) const { return std::popcount(bitsAround(word)); }
  uint32_t countBefore(size_t word) const {
    return std::popcount(bitsAround(word) & (bit(word) - 1));
  }

  void prefetch(size_t word) const { __builtin_prefetch(&blocks_[word / kBlockWords]); }

  // Clears the bits in [begin, end) that are clear in `other`. `begin` starts a block, and the rest
  // of the last block stays as it is.
  void intersect(const HeapBitmap& other, size_t begin, size_t end) {
    for (size_t word = begin; word < end; word += kBlockWords) {
      const uint64_t beyond = end - word < kBlockWords ? ~(bit(end) - 1) : 0;
      const uint64_t kept = bitsAround(word) & (other.bitsAround(word) | beyond);
      if (kept != bitsAround(word)) block(word).store(kept, std::memory_order_relaxed);
    }
  }

  // Pre-faults the huge pages that start in the part for the addresses from `begin` to `end`. The
  // bits are used at random, so with small pages most uses would miss the TLB.
  void supply(const void* begin, const void* end) {
    const auto bound = [&](const void* address) {
      return reinterpret_cast<std::byte*>(
          alignUp(addressOf(&blocks_[wordOf(address) / kBlockWords]), kHugePageSize));
    };
    if (bound(begin) == bound(end) || bound(end) > &blocks_.bytes().back()) return;
    const std::span range(bound(begin), bound(end));
    useHugePages(range);
    supplyPages(range);
  }

  // For whole blocks. Keeps the memory, but touches none that it need not.
  void clearBlocks(size_t begin, size_t end) {
    for (size_t word = begin; word < end; word += kBlockWords) {
      if (bitsAround(word) != 0) block(word).store(0, std::memory_order_relaxed);
    }
  }

  // These give the memory back.
  void clear() { blocks_.clear(); }
  void clearBefore(size_t word) {
    const size_t onWholePages = word & ~(pageSize() * CHAR_BIT - 1);
    discardPages(blocks_.bytes().first(onWholePages / CHAR_BIT));
    clearBlocks(onWholePages, word);
  }
  void clearFrom(size_t word) {
    if (bitsAround(word) != 0) block(word).fetch_and(bit(word) - 1, std::memory_order_relaxed);
    blocks_.clearFrom(word / kBlockWords + 1);
  }

 private:
  static uint64_t bit(size_t word) { return uint64_t{1} << word % kBlockWords; }
  std::atomic_ref<uint64_t> block(size_t word) const {
    return std::atomic_ref(blocks_[word / kBlockWords]);
  }
  uint64_t bitsAround(size_t word) const { return block(word).load(std::memory_order_relaxed); }

  // Returns the block's former bits.
  [[gnu::always_inline]] uint64_t add(size_t word, uint64_t bits, bool isShared) {
    if (isShared) return block(word).fetch_or(bits, std::memory_order_relaxed);
    const uint64_t former = bitsAround(word);
    block(word).store(former | bits, std::memory_order_relaxed);
    return former;
  }

  size_t find(size_t word, size_t end, uint64_t flip) const {
    for (; word < end; word = alignUp(word + 1, kBlockWords)) {
      const uint64_t rest = (bitsAround(word) ^ flip) >> word % kBlockWords;
      if (rest != 0) return std::min(word + std::countr_zero(rest), end);
    }
    return end;
  }

  SideTable<uint64_t> blocks_;
};

}  // namespace breve
