// The old generation. Its objects move only in a full collection. Otherwise the dead ones become
// holes, which promotion fills before it raises the top. A bitmap says where objects start.
//
// It is swept and given back in pages of the huge size. No hole crosses a page's end, but an object
// may.
#pragma once

#include <atomic>
#include <memory>
#include <set>
#include <vector>

#include "vm/base/mutex.h"
#include "vm/heap/holes.h"
#include "vm/heap/region.h"
#include "vm/heap/scanning.h"

namespace breve {

// Memory that one worker fills from its start.
struct CopyBuffer {
  size_t room() const { return end - top; }
  std::byte* take(size_t size) { return std::exchange(top, top + size); }
  bool tryToExtend(std::span<std::byte> memory) {
    if (memory.data() != end) return false;
    end += memory.size();
    return true;
  }
  // Returns what was left.
  std::span<std::byte> replace(std::span<std::byte> memory) {
    return {std::exchange(top, memory.data()), std::exchange(end, memory.data() + memory.size())};
  }
  // Takes an allocation back, if it was this buffer's last.
  void undo(std::byte* memory, size_t size) {
    if (memory + size == top) top = memory;
  }

  std::byte* top = nullptr;
  std::byte* end = nullptr;
};

class OldSpace {
 public:
  using Extent = std::span<std::byte>;
  static constexpr size_t kPageSize = Holes::kLargest;

  // One worker's supply of memory, which lasts from one collection to the next. Objects that are
  // promoted together mostly lie together, so they also tend to leave one hole.
  class Promoter {
   public:
    explicit Promoter(OldSpace& space) : space_(space) {}

    // The memory holds an object once it is passed to noteObject.
    [[gnu::always_inline]] std::byte* allocate(size_t size) {
      return size <= current_.room() ? current_.take(size) : allocateElsewhere(size);
    }
    void undo(std::byte* memory, size_t size) {
      current_.undo(memory, size);
      overflow_.undo(memory, size);
    }

   private:
    std::byte* allocateElsewhere(size_t size);

    OldSpace& space_;
    CopyBuffer current_;
    CopyBuffer overflow_;  // for an object that does not fit what is left of `current_`
    Holes holes_;
  };

  // The most that promoting `size` bytes can raise the top.
  static size_t mostGrowth(size_t size);

  OldSpace(Extent memory, HeapTables& tables);

  Extent memory() const { return region_.memory(); }
  Extent filled() const { return region_.filled(); }
  std::byte* top() const { return region_.top(); }
  std::byte* untouched() const { return region_.untouched(); }
  bool contains(const void* address) const { return region_.contains(address); }
  // The bytes of the objects that are not known to be dead.
  size_t used() const { return used_; }
  // The bytes that take memory, in use or not.
  size_t resident() const { return untouched() - memory().data() - releasedBytes_; }

  // Whether the top can rise by `size`.
  [[nodiscard]] bool makeRoom(size_t size) { return region_.makeRoom(size); }

  // Promotion. Several workers may call these at once, each with a Promoter of its own.
  Promoter& promoter(size_t worker);
  void noteObject(const Object* object, bool isShared) { starts_.set(wordOf(object), isShared); }
  void notePromoted(size_t bytes);

  // Visits the objects that overlap `window`, but for those that are known to be dead.
  template <typename Visitor>
  [[gnu::always_inline]] void forEachObjectIn(Extent window, Visitor visit) const {
    const size_t begin = wordOf(window.data());
    const size_t end = wordOf(window.data() + window.size() + objectAlignment() - 1);
    size_t word = starts_.findSetBackwards(begin, begin - wordsIn(largestObject_));
    if (word > begin) word = starts_.findSet(begin, end);
    for (; word < end; word = starts_.findSet(std::max(word + 1, begin), end)) {
      if (word - unswept_ >= sweepEnd_ - unswept_ || marks_.isSet(word)) visit(objectAtWord(word));
    }
  }
  void prefetchStarts(const void* address) const { starts_.prefetch(wordOf(address)); }
  bool startsObject(const Object* object) const;

  // Sweeping. All words of each live object must be marked, and the sweep clears the marks.
  void beginSweep(size_t liveBytes, bool mayRaiseTop);
  bool isSwept() const { return unswept_ == sweepEnd_; }
  void sweepPage(bool poisons);
  size_t holeBytes() const { return holes_.bytes(); }

  // Compaction forgets all holes, and the objects from `newTop` on. Then it appends objects.
  void truncate(const std::byte* newTop);
  void append(size_t size) {
    starts_.set(wordOf(region_.take(size)));
    used_ += size;
    largestObject_ = std::max(largestObject_, size);
  }

  // Pre-faults memory for the promotion of `size` bytes, but none from `ceiling` on.
  void supply(size_t size, const std::byte* ceiling);
  // Gives an empty page back if over `spare` bytes are free. False if it did not.
  bool releasePage(size_t spare);
  // Gives back what lies above the top, so far as that leaves `spare` bytes free.
  void trim(size_t spare);

 private:
  // A worker takes about this much at a time.
  static constexpr size_t kRefillBytes = 16 * kKiB;

  void forgetHoles();
  // Returns one hole for `size` bytes, and adds more to `holes`.
  Extent refill(Holes& holes, size_t size);
  Extent takeExtent(size_t size, size_t wanted);
  Extent reusePage();

  Region region_;
  HeapBitmap& marks_;
  HeapBitmap& starts_;
  size_t used_ = 0;
  size_t largestObject_ = kRefillBytes;  // a worker's buffer may hold any smaller one
  const std::byte* bitmapsSupplied_;
  // The words that await sweeping.
  size_t unswept_ = 0;
  size_t sweepEnd_ = 0;

  Mutex<LockRank::kPromotion> mutex_;  // among the workers of a pause
  Holes holes_;
  std::vector<std::unique_ptr<Promoter>> promoters_;
  std::set<std::byte*> releasedPages_;
  std::atomic<size_t> releasedBytes_ = 0;
};

}  // namespace breve
