// Hands out the heap's memory, and decides what to collect when a budget is spent.
//
// collector.cpp has the budgets and the order of the remedies, pauses.cpp what happens while the
// world is stopped, and background.cpp what the cycle's thread does.
#pragma once

#include <span>
#include <string_view>

#include "vm/base/events.h"
#include "vm/base/mutex.h"
#include "vm/heap/cards.h"
#include "vm/heap/cycle_thread.h"
#include "vm/heap/eden_lease.h"
#include "vm/heap/heap.h"
#include "vm/heap/old_cycle.h"
#include "vm/heap/pause.h"
#include "vm/heap/spare_memory.h"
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

  // Each `cause` is a literal.
  void collectFully(Thread& thread, std::string_view cause);
  // Has a new cycle mark the heap, and waits for that. Other threads go on.
  void collectConcurrently(Thread& thread, std::string_view cause);
  // Gives dead classes the chance to be unloaded. A safepoint.
  bool isYoung(const Object* object) const { return spaces_.isYoung(object); }

  void collectIfMetadataGrew(Thread& thread);
  // Runs full collections, the last of which clears soft references, until `succeeds` returns true.
  // `succeeds` runs with the world stopped. False if it never does.
  bool collectUntil(Thread& thread, std::string_view cause, FunctionRef<bool()> succeeds);

  bool canMove(const Object* object) const { return spaces_.canMove(object); }
  const void* heapEnd() const { return spaces_.memory.data() + spaces_.memory.size(); }
  HeapStatistics statistics();

 private:
  enum class Effort : uint8_t { kFull, kFullAndShrink, kFullClearingSoft };
  enum class Budget : uint8_t { kKeep, kOverdraw, kReserve };

  // What a young pause is for.
  struct Occasion {
    std::string_view cause;
    bool beginsCycle = false;  // unless one is marking
    size_t awaitedBytes = 0;   // of an object that will not be in eden
  };

  // The cycle that is marking.
  struct CycleStart {
    std::string_view cause;
    std::chrono::nanoseconds time;
    size_t tenuredBytes;
  };

  // In collector.cpp.
  std::span<std::byte> claim(const Request& request, Budget budget);
  std::span<std::byte> claimInEden(const Request& request, Budget budget);
  std::span<std::byte> claimWithHeadroom(const Request& request);
  std::span<std::byte> claimOrCollect(Thread& thread, const Request& request);
  std::optional<std::span<std::byte>> claimAfterYoung(Thread& thread, const Request& request);
  std::span<std::byte> claimAfterFull(Thread& thread, const Request& request);
  void endLease() { spaces_.eden.giveBack(lease_.replace({})); }
  bool isStressDue();
  void stress(Thread& thread);
  bool hasPassedCeiling();
  bool startCycle(Thread& thread, std::string_view cause);
  bool awaitMarking(Thread& thread);
  size_t edenBudget() const;
  size_t committed() const;
  Outlook outlook(size_t awaitedBytes) const;

  // In pauses.cpp.
  Pause beginPause(const StoppedWorld& world, bool isVerified);
  void endPause(Pause& pause, CollectionKind kind, std::string_view cause);
  void announce(const GarbageCollected& event);
  void collectYoung(const StoppedWorld& world, const Occasion& occasion);
  std::string_view causeForCycle(const Occasion& occasion) const;
  bool mayPutOff(const Occasion& occasion) const;
  void sweepAhead(Pause& pause, bool toTheEnd);
  void beginCycle(Pause& pause, std::string_view cause);
  void wakeCycleThread();
  std::optional<GarbageCollected> advanceMarking(Pause& pause, bool wasMarkerIdle);
  void noteMarkingEnded(const Census& census);
  void collectFull(const StoppedWorld& world, Effort effort, std::string_view cause,
                   size_t awaitedBytes = 0);

  // In background.cpp.
  [[noreturn]] void runCycles(Thread& thread);
  void workOnCycle(Thread& thread);
  bool pauseForMarking(Thread& thread);
  void releaseInSlices(Thread& thread, FunctionRef<bool(TimeIsUp)> release);
  void shrinkWhileIdle(Thread& thread);

  const HeapLimits limits_;
  alignas(kCacheLineSize) EdenLease lease_;
  // Guards the members below while the world is not stopped. The cycle's thread needs it only for
  // what allocation uses too.
  alignas(kCacheLineSize) Mutex<LockRank::kHeap> mutex_;
  Spaces spaces_;
  YoungSizing youngSizing_;
  OldSizing oldSizing_;
  StressSchedule stressSchedule_;
  EdenExtension edenExtension_;
  // Eden's size is halved so many times, because the marker is behind.
  uint32_t lateness_ = 0;
  // What was allocated elsewhere since the last young collection, and before that one.
  size_t outsideEden_ = 0;
  size_t formerlyOutsideEden_ = 0;
  Period lastPause_{};
  std::array<CollectorTotals, kCollectionKinds> totals_{};

  Crew crew_;
  OldCycle cycle_;
  CycleStart cycleStart_{};
  std::atomic<uint32_t> markingsEnded_ = 0;  // abandoned ones too
  CycleThread cycleThread_;
};

Collector& collector();

}  // namespace breve
