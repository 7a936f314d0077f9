#include "vm/heap/old_space.h"

#include "vm/heap/crew.h"
#include "vm/heap/young_space.h"

namespace breve {
namespace {

// A refill has up to so many holes.
constexpr size_t kRefillHoles = 32;
// An object of over 1/kRefillPerObject of a refill gets exactly its size. That bounds what is left
// over in each refill.
constexpr size_t kRefillPerObject = 8;
// With less left, a worker moves on to the next hole when an object does not fit.
constexpr size_t kRoomWorthKeeping = 64;
// A huge page of a bitmap serves 128 MiB of the heap, so a small heap has none.
constexpr size_t kSmallPagedBitmaps = 128 * kMiB;
// Of each hole.
constexpr size_t kMostPoisoned = 64 * kKiB;

}  // namespace

size_t OldSpace::mostGrowth(size_t size) {
  return size + size / (kRefillPerObject - 1) + Crew::kMostWorkers * 3 * kRefillBytes;
}

OldSpace::OldSpace(Extent memory, HeapTables& tables)
    : region_(memory, tables),
      marks_(tables.marks),
      starts_(tables.starts),
      bitmapsSupplied_(memory.data() + kSmallPagedBitmaps) {}

std::byte* OldSpace::Promoter::allocateElsewhere(size_t size) {
  CopyBuffer& buffer = current_.room() < kRoomWorthKeeping ? current_ : overflow_;
  if (size <= buffer.room()) return buffer.take(size);
  Extent hole = holes_.take(size);
  if (hole.empty()) hole = space_.refill(holes_, size);
  // Objects of one size then lie at equal distances, which the processor's prefetcher can follow.
  for (CopyBuffer* neighbour : {&current_, &overflow_}) {
    if (neighbour->room() < size && neighbour->tryToExtend(hole)) return neighbour->take(size);
  }
  holes_.add(buffer.replace(hole));
  return buffer.take(size);
}

OldSpace::Promoter& OldSpace::promoter(size_t worker) {
  const std::lock_guard lock(mutex_);
  if (promoters_.size() <= worker) promoters_.resize(worker + 1);
  if (promoters_[worker] == nullptr) promoters_[worker] = std::make_unique<Promoter>(*this);
  return *promoters_[worker];
}

void OldSpace::notePromoted(size_t bytes) {
  const std::lock_guard lock(mutex_);
  used_ += bytes;
}

OldSpace::Extent OldSpace::refill(Holes& holes, size_t size) {
  const std::lock_guard lock(mutex_);
  largestObject_ = std::max(largestObject_, size);
  if (size > kRefillBytes / kRefillPerObject) return takeExtent(size, size);
  const Extent first = takeExtent(size, kRefillBytes);
  size_t taken = first.size();
  for (size_t count = 1; count < kRefillHoles && taken < kRefillBytes / 2; ++count) {
    const Extent hole = takeExtent(size, kRefillBytes);
    __builtin_prefetch(hole.data(), 1);
    __builtin_prefetch(&hole.back(), 1);
    holes.add(hole);
    taken += hole.size();
  }
  return first;
}

// At least `size` bytes, and no more than `wanted`.
OldSpace::Extent OldSpace::takeExtent(size_t size, size_t wanted) {
  Extent hole = holes_.take(size);
  if (hole.empty() && size <= kPageSize) hole = reusePage();
  if (hole.empty()) return {region_.take(wanted), wanted};
  if (hole.size() <= wanted) return hole;
  holes_.addFirst(hole.subspan(wanted));
  return hole.first(wanted);
}

// Empty if there is none. A page that the sweep has yet to pass would become a hole twice.
OldSpace::Extent OldSpace::reusePage() {
  if (releasedPages_.empty() || (!isSwept() && wordOf(*releasedPages_.begin()) >= unswept_))
    return {};
  releasedBytes_ -= kPageSize;
  return {releasedPages_.extract(releasedPages_.begin()).value(), kPageSize};
}

bool OldSpace::startsObject(const Object* object) const {
  const size_t word = wordOf(object);
  return starts_.isSet(word) && (word < unswept_ || word >= sweepEnd_ || marks_.isSet(word));
}

void OldSpace::forgetHoles() {
  holes_ = {};
  promoters_.clear();
}

void OldSpace::beginSweep(size_t liveBytes, bool mayRaiseTop) {
  forgetHoles();
  used_ = liveBytes;
  // Large arrays can use the addresses that a lower top leaves.
  while (!releasedPages_.empty() && *releasedPages_.rbegin() + kPageSize == top()) {
    region_.lowerTo(releasedPages_.extract(std::prev(releasedPages_.end())).value());
    region_.trim(0);
    releasedBytes_ -= kPageSize;
  }
  // Only a whole page can be given back.
  if (mayRaiseTop) region_.take(alignUp(region_.used(), kPageSize) - region_.used());
  unswept_ = wordOf(memory().data());
  sweepEnd_ = wordOf(top());
}

void OldSpace::sweepPage(bool poisons) {
  const size_t begin = unswept_;
  const size_t end = std::min(begin + wordsIn(kPageSize), sweepEnd_);
  unswept_ = end;
  if (releasedPages_.contains(addressOfWord(begin))) return;
  starts_.intersect(marks_, begin, end);
  for (size_t word = marks_.findClear(begin, end); word < end;) {
    const size_t holeEnd = marks_.findSet(word, end);
    const Extent hole(addressOfWord(word), addressOfWord(holeEnd));
    if (poisons) poison(hole.first(std::min(hole.size(), kMostPoisoned)));
    holes_.add(hole);
    word = marks_.findClear(holeEnd, end);
  }
  marks_.clearBlocks(begin, end);
}

void OldSpace::truncate(const std::byte* newTop) {
  forgetHoles();
  releasedPages_.clear();
  releasedBytes_ = 0;
  unswept_ = sweepEnd_ = 0;
  region_.lowerTo(newTop);
  starts_.clearFrom(wordOf(newTop));
  used_ = region_.used();
}

void OldSpace::supply(size_t size, const std::byte* ceiling) {
  if (!isSwept()) return;
  while (holes_.bytes() < size && !releasedPages_.empty()) {
    const Extent page = reusePage();
    supplyPages(page);
    holes_.add(page);
  }
  if (holes_.bytes() >= size) return;
  region_.supply(region_.used() + std::min<size_t>(size - holes_.bytes(), ceiling - top()));
  if (untouched() <= bitmapsSupplied_) return;
  for (HeapBitmap* bitmap : {&marks_, &starts_}) bitmap->supply(bitmapsSupplied_, untouched());
  bitmapsSupplied_ = untouched();
}

bool OldSpace::releasePage(size_t spare) {
  if (holes_.bytes() < spare + kPageSize) return false;
  const Extent page = holes_.takeLastOfLargest();
  if (page.empty()) return false;
  withdrawPages(page);
  releasedPages_.insert(page.data());
  releasedBytes_ += kPageSize;
  return true;
}

void OldSpace::trim(size_t spare) {
  region_.trim(region_.used() + spare - std::min(spare, holes_.bytes()));
}

}  // namespace breve
