#include "vm/base/arena.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <new>
#include <set>

#include "vm/base/address_space.h"
#include "vm/base/metadata_tally.h"
#include "vm/base/mutex.h"
#include "vm/base/near.h"
#include "vm/base/page_supply.h"

namespace breve {
namespace {

// Every hidden class has an arena of its own, so chunks start small and grow with the arena.
constexpr size_t kLargestChunk = 256 * kKiB;
// Chunks are multiples of this, which keeps the gaps between them worth reusing.
constexpr size_t kChunkGranule = 64;
constexpr size_t kRegionSize = 64 * kMiB;
// A short program's classes fit in this, so it waits for no huge page.
constexpr size_t kSmallPagedMetadata = 8 * kMiB;

constexpr size_t roundUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

// The near memory from which all arenas take their chunks. What is free reads as zero.
class MetadataSpace {
 public:
  std::byte* take(size_t size) {
    const std::scoped_lock lock(mutex_);
    if (metadataTally + size > kMostMetadata) throw std::bad_alloc();
    const auto bestFit = freeBySize_.lower_bound({size, nullptr});
    Range range;
    if (bestFit == freeBySize_.end()) {
      range = addRegion(roundUp(size, kRegionSize));
    } else {
      range = {bestFit->second, bestFit->first};
      removeFree(range);
    }
    if (range.size() > size) addFree(range.subspan(size));
    taken_ += size;
    metadataTally += size;
    supplyBeyond(range.first(size));
    return range.data();
  }

  void giveBack(std::span<std::byte> chunk) {
    const std::scoped_lock lock(mutex_);
    taken_ -= chunk.size();
    metadataTally -= chunk.size();
    const Range merged = mergeWithNeighbours(chunk);
    addFree(merged);
    // The chunk's first and last pages may be shared with chunks that are still in use.
    const size_t edge = std::min(pageSize(), chunk.size());
    std::ranges::fill(chunk.first(edge), std::byte{});
    std::ranges::fill(chunk.last(edge), std::byte{});
    discardPages({std::max(merged.data(), chunk.data() - (pageSize() - 1)),
                  std::min(endOf(merged), endOf(chunk) + (pageSize() - 1))});
  }

  size_t taken() const { return taken_; }

 private:
  using Range = std::span<std::byte>;

  static std::byte* endOf(Range range) { return range.data() + range.size(); }

  Range addRegion(size_t size) {
    const Range region = reserveBelow(kNearLimit, size);
    if (region.empty()) throw std::bad_alloc();
    supplied_ = newestRegion_.empty() ? kSmallPagedMetadata : 0;
    useHugePages(region.subspan(supplied_));
    return newestRegion_ = region;
  }

  void supplyBeyond(Range chunk) {
    const auto used = static_cast<size_t>(endOf(chunk) - newestRegion_.data());
    if (used > newestRegion_.size()) return;  // it lies in another region
    const size_t wanted = std::min(supplyFor(used), newestRegion_.size());
    if (wanted <= supplied_) return;
    supplyPages(newestRegion_.first(wanted).subspan(supplied_));
    supplied_ = wanted;
  }

  void addFree(Range range) {
    freeByAddress_.emplace(range.data(), range);
    freeBySize_.emplace(range.size(), range.data());
  }

  void removeFree(Range range) {
    freeByAddress_.erase(range.data());
    freeBySize_.erase({range.size(), range.data()});
  }

  Range mergeWithNeighbours(Range range) {
    if (const auto after = freeByAddress_.find(endOf(range)); after != freeByAddress_.end()) {
      range = {range.data(), endOf(after->second)};
      removeFree(after->second);
    }
    const auto next = freeByAddress_.lower_bound(range.data());
    if (next == freeByAddress_.begin()) return range;
    const Range before = std::prev(next)->second;
    if (endOf(before) != range.data()) return range;
    removeFree(before);
    return {before.data(), endOf(range)};
  }

  Mutex<LockRank::kMetadataSpace> mutex_;
  std::map<std::byte*, Range> freeByAddress_;
  std::set<std::pair<size_t, std::byte*>> freeBySize_;
  std::atomic<size_t> taken_ = 0;
  Range newestRegion_;
  size_t supplied_ = 0;  // bytes of newestRegion_ that need no more pre-faulting
};

MetadataSpace& metadataSpace() {
  static MetadataSpace space;
  return space;
}

}  // namespace

struct Arena::Chunk {
  Near<Chunk> next;
  uint32_t size;
};

Arena::~Arena() {
  while (chunks_ != nullptr) {
    Chunk* chunk = std::exchange(chunks_, chunks_->next);
    metadataSpace().giveBack({reinterpret_cast<std::byte*>(chunk), chunk->size});
  }
}

void* Arena::allocate(size_t size) {
  if (size > kMostMetadata) throw std::bad_alloc();
  size = roundUp(size, sizeof(uint64_t));
  const std::scoped_lock lock(mutex_);
  if (top_ == nullptr || size > static_cast<size_t>(end_ - top_)) {
    if (!canGrow_) throw std::bad_alloc();
    const size_t usualSize = std::clamp<size_t>(heldBytes_ / 4, smallestChunk_, kLargestChunk);
    // A large request gets a chunk to itself, so that the current one is not abandoned early.
    if (size > usualSize / 4) return addChunk(size).data();
    const std::span<std::byte> room = addChunk(usualSize - sizeof(Chunk));
    top_ = room.data();
    end_ = top_ + room.size();
  }
  return std::exchange(top_, top_ + size);
}

std::span<std::byte> Arena::addChunk(size_t room) {
  const size_t size = roundUp(sizeof(Chunk) + room, kChunkGranule);
  std::byte* memory = metadataSpace().take(size);
  chunks_ = new (memory) Chunk{chunks_, static_cast<uint32_t>(size)};
  heldBytes_ += size;
  return {memory + sizeof(Chunk), memory + size};
}

std::string_view Arena::copy(std::string_view text) {
  auto* characters = static_cast<char*>(allocate(text.size() + 1));
  std::ranges::copy(text, characters);
  return {characters, text.size()};
}

void Arena::absorb(Arena& other) {
  const std::scoped_lock lock(mutex_);
  while (other.chunks_ != nullptr) {
    Chunk* chunk = std::exchange(other.chunks_, other.chunks_->next);
    chunk->next = std::exchange(chunks_, chunk);
  }
  heldBytes_ += std::exchange(other.heldBytes_, 0);
  other.top_ = other.end_ = nullptr;
}

size_t Arena::totalBytes() { return metadataSpace().taken(); }

}  // namespace breve
