// Finds the live objects, in steps of any length and on any number of threads. An object is marked
// by its first bit in HeapTables::marks. Once it is scanned, one that can move has all its bits
// set.
//
// A full collection marks the whole heap with the world stopped. A concurrent cycle marks only what
// is tenured, while the program runs: see old_cycle.h for why that misses nothing.
#pragma once

#include <atomic>
#include <vector>

#include "vm/heap/crew.h"
#include "vm/heap/reference_processor.h"
#include "vm/heap/spaces.h"
#include "vm/heap/work_pool.h"

namespace breve {

class Marker {
 public:
  enum class Scope : uint8_t { kTenured, kWholeHeap };

  // An object to scan. A long array is scanned in slices, from `firstElement` on.
  struct Work {
    Reference object;
    uint32_t firstElement;
  };

  // One thread's access to the marker, which gets what the thread has found when this ends.
  class Worker final : public Tracer {
   public:
    explicit Worker(Marker& marker, bool isShared = false);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() override;

    [[gnu::always_inline]] void mark(Reference reference) {
      if (isInScope(reference) && marks_.set(wordOf(reference), isShared_)) {
        stack_.push({reference, 0});
      }
    }
    // The same, for references that lead all over the heap: their bits are prefetched meanwhile.
    [[gnu::always_inline]] void markSoon(Reference reference) {
      marks_.prefetch(wordOf(reference));
      mark(std::exchange(delayed_[delays_++ % delayed_.size()], reference));
    }
    void mark(const Object* object) { mark(compress(object)); }
    // For an object that was just promoted. It is never scanned: the caller marks what it holds.
    void markPromoted(const Object* object, size_t size) {
      marks_.setRange(wordOf(object), wordsIn(size), isShared_);
      promotedBytes_ += size;
    }
    // For a marked java.lang.ref.Reference.
    void discover(Object* reference);
    void trace(TimeIsUp timeIsUp);

    bool isReached(Reference reference) const override {
      return !isInScope(reference) || marks_.isSet(wordOf(reference));
    }
    void keep(Reference& place) override { mark(loadAt<Reference>(&place)); }

   private:
    [[gnu::always_inline]] bool isInScope(Reference reference) const {
      if (wordOf(reference) - 1 < surelyInScope_) [[likely]] {
        return true;
      }
      return reference != Reference::kNull && !spaces_.isYoung(expand(reference));
    }
    void markDelayed();
    void scanSome();
    size_t scan(Work work);

    Marker& marker_;
    Spaces& spaces_;
    HeapBitmap& marks_;
    const bool isShared_;
    const size_t surelyInScope_;  // the last word of which that is known without a look
    size_t scannedBytes_ = 0;
    size_t promotedBytes_ = 0;
    std::array<Reference, 32> delayed_{};
    size_t delays_ = 0;
    std::vector<Object*> discovered_;
    WorkStack<Work> stack_;
  };

  Marker(Spaces& spaces, Scope scope, ReferenceProcessor references)
      : spaces_(spaces),
        scope_(scope),
        oldEnd_(wordOf(spaces.old.top())),
        references_(std::move(references)) {}

  // Returns whether all that is marked has been scanned.
  bool trace(const Staffing& staffing, TimeIsUp timeIsUp);
  bool isDone() const { return work_.isEmpty(); }

  ReferenceProcessor& references() { return references_; }
  // Of the objects that can move.
  size_t scannedBytes() const { return scannedBytes_; }
  size_t markedBytes() const { return scannedBytes_ + promotedBytes_; }

 private:
  Spaces& spaces_;
  Scope scope_;
  size_t oldEnd_;  // the old generation's top when marking began
  WorkPool<Work> work_;
  Mutex<LockRank::kPromotion> mutex_;  // among workers, for `references_`
  ReferenceProcessor references_;
  std::atomic<size_t> scannedBytes_ = 0;
  std::atomic<size_t> promotedBytes_ = 0;
};

}  // namespace breve
