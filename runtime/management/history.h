// What the management beans report of the past, gathered from the VM's events: the memory pools
// around each collection, their peaks, and the time spent compiling. Nothing here is a safepoint
// unless it takes a Thread.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "vm/heap/heap.h"

namespace breve::runtime {

enum Pool : uint8_t { kYoungPool, kOldPool, kMetadataPool, kCodePool, kPoolCount };

inline constexpr std::array<std::string_view, kPoolCount> kPoolNames{"Young Gen", "Old Gen",
                                                                     "Metaspace", "CodeCache"};

constexpr std::string_view collectorName(CollectionKind kind) {
  return kind == CollectionKind::kFull    ? "Full Collector"
         : kind == CollectionKind::kCycle ? "Concurrent Collector"
                                          : "Young Collector";
}

inline constexpr size_t kNoMaximum = SIZE_MAX;

using PoolUsages = std::array<SpaceUsage, kPoolCount>;

struct CollectionRecord {
  CollectionKind kind;
  uint64_t number;  // among those of its kind, from 1
  std::string cause;
  std::chrono::nanoseconds begin;  // as uptimes
  std::chrono::nanoseconds end;
  PoolUsages before;
  PoolUsages after;
};

// Called once the heap exists.
void startHistory();

PoolUsages currentUsages();
SpaceUsage peakUsage(Pool pool);
void resetPeakUsage(Pool pool);
std::optional<CollectionRecord> lastCollection(CollectionKind kind);
std::chrono::nanoseconds totalCompileTime();

// After the first wakeCollectionWatcher, collections are queued for one thread to take with
// awaitCollections. That thread wakes when there are some, and at each further call.
void wakeCollectionWatcher();
std::vector<CollectionRecord> awaitCollections(Thread& thread);

}  // namespace breve::runtime
