#include "vm/heap/collector.h"

#include <malloc.h>

#include <cstdio>
#include <cstring>

#include "vm/base/events.h"
#include "vm/base/metadata_tally.h"
#include "vm/heap/critical_sections.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/machine_limits.h"
#include "vm/heap/pending_references.h"
#include "vm/heap/reachable.h"
#include "vm/heap/upcalls.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

// A collection has failed if it leaves less than 1/kLimitPerHeadroom of the heap's limit free:
// going on would only thrash. That headroom stays usable, for whoever handles the error.
constexpr size_t kLimitPerHeadroom = 40;

// The tables of dead loaders go back to malloc, which keeps their pages unless it is asked.
constexpr size_t kMetadataWorthTrimming = 8 * kMiB;

constexpr std::string_view kStressCause = "Stress";

Collector* theCollector = nullptr;
thread_local bool hasReserveAccess = false;

class StoppedMutators final : public Mutators {
 public:
  explicit StoppedMutators(const StoppedWorld& world) : world_(world) {}

  void visitRoots(RootVisitor visit) override { visitThreadRoots(world_, visit); }
  void forEachPermanentMirror(FunctionRef<void(Object*)> visit) override {
    breve::forEachPermanentMirror(visit);
  }
  void unloadClasses(FunctionRef<bool(Object*)> isLive) override { breve::unloadClasses(isLive); }

 private:
  const StoppedWorld& world_;
};

size_t countRoots(Mutators& mutators) {
  size_t count = 0;
  mutators.visitRoots([&](Object*) { ++count; });
  return count;
}

// Stops the world so that `body` may move objects. Does nothing if the caller is in a JNI critical
// section.
void withWorldStopped(Thread& thread, FunctionRef<void(const StoppedWorld&)> body) {
  thread.assertMayReachSafepoint();
  if (isInCriticalSection()) return;
  const CriticalSectionBan ban(thread);
  const StoppedWorld world(thread);
  body(world);
}

}  // namespace

Collector::Collector(const HeapLimits& limits)
    : limits_(limits), spaces_(limits.reservation), sizing_(limits, kMostMetadata) {
  spaces_.poisons = settings.stressGc;
}

std::span<std::byte> Collector::claimInEden(const Request& request, Budget budget) {
  if (budget == Budget::kReserve) return spaces_.allocateInEden(request.size);
  size_t room = limits_.max - spaces_.used();
  if (budget == Budget::kKeep) {
    room = std::min(room, sizing_.edenSize() - std::min(sizing_.edenSize(), spaces_.eden.used()));
  }
  if (room < request.size) return {};
  spaces_.eden.supply(std::min(supplyFor(spaces_.eden.used()), sizing_.edenSize()));
  return spaces_.allocateInEden(room < request.wanted ? request.size : request.wanted);
}

std::span<std::byte> Collector::claim(const Request& request, Budget budget) {
  const std::lock_guard lock(mutex_);
  if (budget != Budget::kReserve && spaces_.used() + request.size > limits_.max) return {};
  if (request.placement == Placement::kEden) return claimInEden(request, budget);
  if (budget == Budget::kKeep &&
      (request.placement == Placement::kLargePrimitives
           ? spaces_.large.bytesSinceCollection() + request.size > sizing_.edenSize()
           : spaces_.tenuredBytes() + request.size > sizing_.tenuredThreshold())) {
    return {};
  }
  if (request.placement == Placement::kPinned) return spaces_.pinned.allocate(request.size);
  return spaces_.allocateLarge(request.size, request.placement == Placement::kLargeReferences);
}

std::span<std::byte> Collector::collectAndClaim(const StoppedWorld& world, const Request& request) {
  // Another thread may have collected first.
  std::span<std::byte> memory = claim(request, Budget::kKeep);
  if (!memory.empty()) return memory;

  const bool bornTenured =
      request.placement == Placement::kLargeReferences || request.placement == Placement::kPinned;
  const size_t awaited = bornTenured && request.size <= limits_.max ? request.size : 0;
  const bool fullIsDue =
      spaces_.tenuredBytes() + awaited > sizing_.tenuredThreshold() || hasMetadataGrown();
  for (const Effort effort : {Effort::kYoung, Effort::kFull, Effort::kFullClearingSoft}) {
    if (effort == Effort::kYoung && fullIsDue) continue;
    collect(world, effort, "Allocation Failure", awaited);
    if (spaces_.used() + request.size + limits_.max / kLimitPerHeadroom > limits_.max) continue;
    memory = claim(request, Budget::kOverdraw);
    if (!memory.empty()) break;
  }
  return memory;
}

std::span<std::byte> Collector::claimOrCollect(Thread& thread, const Request& request) {
  std::span<std::byte> memory = claim(request, Budget::kKeep);
  if (!memory.empty()) return memory;
  if (isInCriticalSection()) return claim(request, Budget::kOverdraw);
  if (hasReserveAccess) memory = claim(request, Budget::kReserve);
  if (!memory.empty()) return memory;
  withWorldStopped(thread, [&](const StoppedWorld& world) {
    memory = collectAndClaim(world, request);
    if (memory.empty() && hasReserveAccess) memory = claim(request, Budget::kReserve);
  });
  return memory;
}

std::span<std::byte> Collector::allocate(Thread& thread, const Request& request) {
  thread.assertMayReachSafepoint();
  if (settings.stressGc && isStressDue()) stress(thread);
  const std::span<std::byte> memory = claimOrCollect(thread, request);
  if (memory.empty()) throwHeapIsFull(thread);
  if (request.placement == Placement::kEden) {
    std::memset(memory.data(), 0, memory.size());
  } else if (request.placement != Placement::kPinned) {
    spaces_.large.zero(memory);
  }
  return memory;
}

bool Collector::isStressDue() {
  const std::lock_guard lock(mutex_);
  return stressSchedule_.isDue();
}

void Collector::stress(Thread& thread) {
  if (anyCriticalSection()) return;
  withWorldStopped(thread, [this](const StoppedWorld& world) {
    if (!isStressDue()) return;
    const bool full =
        stressSchedule_.wantsFull() || spaces_.tenuredBytes() > sizing_.tenuredThreshold();
    collect(world, full ? Effort::kFull : Effort::kYoung, kStressCause);
  });
}

void Collector::collectFully(Thread& thread, std::string_view cause) {
  withWorldStopped(
      thread, [&](const StoppedWorld& world) { collect(world, Effort::kFullAndShrink, cause); });
}

// The threshold changes only while the world is stopped.
bool Collector::hasMetadataGrown() const { return metadataTally > sizing_.metadataThreshold(); }

void Collector::collectIfMetadataGrew(Thread& thread) {
  thread.assertMayReachSafepoint();
  if (!hasMetadataGrown()) return;
  withWorldStopped(thread, [&](const StoppedWorld& world) {
    if (!hasMetadataGrown()) return;
    collect(world, Effort::kFull, "Metadata Threshold");
    if (sizing_.metadataThreshold() >= kMostMetadata)
      collect(world, Effort::kFullClearingSoft, "Metadata Limit");
  });
}

// Soft references often hold classes, through the library's reflection caches.
bool Collector::collectUntil(Thread& thread, std::string_view cause, FunctionRef<bool()> succeeds) {
  bool hasSucceeded = false;
  withWorldStopped(thread, [&](const StoppedWorld& world) {
    hasSucceeded = succeeds();  // another thread may have collected first
    for (const Effort effort : {Effort::kFull, Effort::kFullClearingSoft}) {
      if (hasSucceeded) return;
      collect(world, effort, cause);
      hasSucceeded = succeeds();
    }
  });
  return hasSucceeded;
}

int64_t Collector::softDeadline(Effort effort) const {
  if (effort == Effort::kFullClearingSoft) return INT64_MAX;
  const std::optional<int64_t> now = softReferenceClock();
  if (!now) return 0;
  const size_t free = limits_.max - std::min(spaces_.tenuredBytes(), limits_.max);
  return *now - static_cast<int64_t>(free / kMiB) * settings.softMillisecondsPerMiB;
}

void Collector::collect(const StoppedWorld& world, Effort effort, std::string_view cause,
                        size_t awaitedBytes) {
  world.forEachThread([](Thread& thread) { thread.retireAllocationBuffer(); });
  StoppedMutators mutators(world);
  Collection collection{spaces_,
                        mutators,
                        globalRoots(Strength::kStrong),
                        globalRoots(Strength::kWeak),
                        {referenceFields(), softDeadline(effort), pendingReferences()}};
  const size_t usedBefore = spaces_.used();
  const size_t metadataBefore = metadataTally;
  const size_t oldBefore = spaces_.tenuredBytes();
  const bool full = effort != Effort::kYoung;
  // Checking each of the stress mode's many young collections would take minutes.
  const bool verifies = settings.verifyHeap && (full || cause != kStressCause);
  if (verifies) verifyHeap(collection);

  Pause pause{.begin = uptime()};
  if (full) {
    const size_t tenuredBefore = spaces_.tenuredBytes();
    freeRetiredCode(world);
    collectFull(collection);
    pause.end = uptime();
    sizing_.afterFull(pause, tenuredBefore, spaces_.used() + awaitedBytes, metadataTally);
  } else {
    const Survival survival = collectYoung(collection, sizing_.tenuring());
    pause.end = uptime();
    sizing_.afterYoung(pause, survival, spaces_.tenuredBytes());
  }
  releaseMemory(effort);
  if (effort == Effort::kFullAndShrink && metadataTally + kMetadataWorthTrimming < metadataBefore)
    malloc_trim(0);
  if (!full) supplyForSurvivors();
  const std::chrono::nanoseconds duration = uptime() - pause.begin;
  CollectorTotals& totals = full ? full_ : young_;
  ++totals.collections;
  totals.time += duration;

  if (verifies) verifyHeap(collection);
  if (settings.stressGc) {
    stressSchedule_.collected(full, countRoots(mutators), spaces_.used());
  }
  setSoftReferenceClock(pause.end / std::chrono::milliseconds(1));
  announcePendingReferences();
  publish(
      GarbageCollected{full, cause, usedBefore, spaces_.used(), committed(), duration, oldBefore});
}

// Memory that will be filled again before the next full collection is usually kept.
void Collector::releaseMemory(Effort effort) {
  const bool shrinks = effort == Effort::kFullAndShrink || effort == Effort::kFullClearingSoft;
  spaces_.eden.trim(alignUp(shrinks ? limits_.minEden : sizing_.edenSize(), kHugePageSize));
  const size_t survivorCapacity =
      alignUp(std::max(sizing_.tenuring().survivorCapacity, kHugePageSize), kHugePageSize);
  for (Region& region : spaces_.survivorPair) {
    region.trim(effort == Effort::kYoung ? survivorCapacity : 0);
  }
  if (effort == Effort::kYoung) return;
  if (shrinks) spaces_.large.releaseFreeMemory();
  const size_t growth =
      sizing_.tenuredThreshold() - std::min(sizing_.tenuredThreshold(), spaces_.used());
  spaces_.old.trim(spaces_.old.used() + (shrinks ? 0 : growth));
}

// Page faults would otherwise double the next pause of a program whose data is growing.
void Collector::supplyForSurvivors() {
  const size_t expected = sizing_.expectedSurvival();
  const size_t kept = std::min(expected, sizing_.tenuring().survivorCapacity);
  spaces_.spareSurvivors().supply(kept);
  spaces_.supplyOld(std::max(expected - kept, spaces_.survivors().used()));
}

size_t Collector::committed() const {
  const size_t planned = sizing_.tenuredThreshold() + sizing_.edenSize();
  const size_t unusedEden = sizing_.edenSize() - std::min(sizing_.edenSize(), spaces_.eden.used());
  return std::min(std::max({planned, limits_.initial, spaces_.used() + unusedEden}), limits_.max);
}

bool Collector::canMove(const Object* object) {
  const std::lock_guard lock(mutex_);
  return spaces_.canMove(object);
}

HeapStatistics Collector::statistics() {
  const std::lock_guard lock(mutex_);
  const size_t max = limits_.max;
  const size_t initial = std::max(limits_.initial, limits_.minEden);
  // A pinned object's cell is larger than the object, so the limit can be passed by a little.
  const size_t used = std::min(spaces_.used(), max);
  const size_t oldUsed = std::min(spaces_.tenuredBytes(), used);
  const size_t youngUsed = used - oldUsed;
  const size_t youngCommitted = std::clamp(sizing_.edenSize(), youngUsed, committed() - oldUsed);
  return {.whole = {initial, used, committed(), max},
          .young = {limits_.minEden, youngUsed, youngCommitted, max},
          .old = {initial - limits_.minEden, oldUsed, committed() - youngCommitted, max},
          .youngCollections = young_,
          .fullCollections = full_};
}

ReserveAccess::ReserveAccess() : hadAccess_(std::exchange(hasReserveAccess, true)) {}

ReserveAccess::~ReserveAccess() { hasReserveAccess = hadAccess_; }

Collector& collector() { return *theCollector; }

void initializeHeap() {
  theCollector = new Collector(HeapLimits::from(settings, availableMemory(), mappableBytes()));
}

void collectGarbage(Thread& thread, std::string_view cause) {
  collector().collectFully(thread, cause);
}

HeapStatistics heapStatistics() { return collector().statistics(); }

}  // namespace breve
