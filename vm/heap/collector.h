// Hands out the heap's memory, and stops the world to collect when a budget is spent.
#pragma once

#include <span>
#include <string_view>

#include "vm/base/mutex.h"
#include "vm/heap/heap.h"
#include "vm/heap/sizing.h"
#include "vm/heap/stress_schedule.h"

namespace breve {

class StoppedWorld;

enum class Placement : uint8_t { kEden, kLargePrimitives, kLargeReferences, kPinned };

struct Request {
  Placement placement;
  size_t size;
  size_t wanted = size;  // for a TLAB: this much is given if eden has it
};

class Collector {
 public:
  explicit Collector(const HeapLimits& limits);

  // Returns zeroed memory. A safepoint, and throws OutOfMemoryError.
  std::span<std::byte> allocate(Thread& thread, const Request& request);

  void collectFully(Thread& thread, std::string_view cause);
  // Gives dead classes the chance to be unloaded. A safepoint.
  void collectIfMetadataGrew(Thread& thread);
  // Runs full collections, the last of which clears soft references, until `succeeds` returns true.
  // `succeeds` runs with the world stopped. False if it never does.
  bool collectUntil(Thread& thread, std::string_view cause, FunctionRef<bool()> succeeds);

  bool canMove(const Object* object);
  HeapStatistics statistics();

 private:
  enum class Effort : uint8_t { kYoung, kFull, kFullAndShrink, kFullClearingSoft };
  enum class Budget : uint8_t { kKeep, kOverdraw, kReserve };

  std::span<std::byte> claim(const Request& request, Budget budget);
  std::span<std::byte> claimInEden(const Request& request, Budget budget);
  bool isStressDue();
  bool hasMetadataGrown() const;

  std::span<std::byte> claimOrCollect(Thread& thread, const Request& request);
  std::span<std::byte> collectAndClaim(const StoppedWorld& world, const Request& request);
  void stress(Thread& thread);

  void collect(const StoppedWorld& world, Effort effort, std::string_view cause,
               size_t awaitedBytes = 0);
  int64_t softDeadline(Effort effort) const;
  void releaseMemory(Effort effort);
  void supplyForSurvivors();
  size_t committed() const;

  const HeapLimits limits_;
  // Guards the members below while the world is not stopped.
  Mutex<LockRank::kHeap> mutex_;
  Spaces spaces_;
  Sizing sizing_;
  StressSchedule stressSchedule_;
  CollectorTotals young_{};
  CollectorTotals full_{};
};

Collector& collector();

}  // namespace breve
