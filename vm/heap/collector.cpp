#include "vm/heap/collector.h"

#include <cstring>
#include <numeric>
#include <thread>

#include "vm/base/metadata_tally.h"
#include "vm/heap/critical_sections.h"
#include "vm/heap/machine_limits.h"
#include "vm/heap/upcalls.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

using namespace std::chrono_literals;

// A collection has failed if it leaves less than 1/kLimitPerHeadroom of the heap's limit free:
// going on would only thrash. That headroom stays usable, for whoever handles the error.
constexpr size_t kLimitPerHeadroom = 40;
// The heap is compacted when holes make it take more memory than its limit, by both of these.
constexpr size_t kLimitPerExcess = 16;
constexpr size_t kLeastExcess = 16 * kMiB;
constexpr size_t kLeasesPerEden = 8;
constexpr size_t kLargestLease = 2 * kMiB;
// A marker that is behind shrinks eden's budget, but not below this.
constexpr size_t kLeastEdenBudget = 256 * kKiB;

constexpr std::string_view kAllocationCause = "Allocation Failure";

Collector* theCollector = nullptr;
thread_local bool hasReserveAccess = false;

size_t bytesOutsideEden(const Request& request) {
  return request.placement == Placement::kEden ? 0 : request.size;
}

// How far promotion has raised the top although holes were left. The next will do the same.
size_t growthPastHoles(const OldSpace& old, size_t formerlyFilled) {
  const size_t filled = old.filled().size();
  return std::min(filled - std::min(formerlyFilled, filled), old.holeBytes());
}

}  // namespace

Collector::Collector(const HeapLimits& limits)
    : limits_(limits),
      spaces_(limits.reservation),
      youngSizing_(limits),
      oldSizing_(limits, kMostMetadata),
      cycle_(spaces_, globalRoots(Strength::kStrong)),
      cycleThread_([this](Thread& thread) { runCycles(thread); }) {
  spaces_.poisons = settings.stressGc;
}

size_t Collector::edenBudget() const {
  return std::max({youngSizing_.edenSize() >> lateness_, kLeastEdenBudget, edenExtension_.limit()});
}

std::span<std::byte> Collector::claimInEden(const Request& request, Budget budget) {
  if (budget == Budget::kReserve) return spaces_.allocateInEden(request.size);
  size_t room = limits_.max - spaces_.used();
  if (budget == Budget::kKeep) {
    // While it is collected, eden and its copy must both fit the limit.
    const size_t filled = spaces_.eden.used();
    const size_t most = std::min(edenBudget(), std::max((room + filled) / 2, kLeastEdenBudget));
    room = std::min(room, most - std::min(most, filled));
  }
  if (room < request.size) return {};
  spaces_.eden.supply(std::min(supplyFor(spaces_.eden.used()), youngSizing_.edenSize()));
  if (room < request.wanted) return spaces_.allocateInEden(request.size);
  const size_t lease = std::min({room, youngSizing_.edenSize() / kLeasesPerEden, kLargestLease});
  const bool leases = budget == Budget::kKeep && !settings.stressGc && lease > request.wanted;
  const std::span<std::byte> memory =
      spaces_.allocateInEden(request.size, leases ? lease & -objectAlignment() : request.wanted);
  if (memory.size() <= request.wanted) return memory;
  lease_.replace(memory.subspan(request.wanted));
  return memory.first(request.wanted);
}

std::span<std::byte> Collector::claim(const Request& request, Budget budget) {
  if (request.placement == Placement::kEden) {
    if (const auto memory = lease_.take(request.wanted); !memory.empty()) return memory;
  }
  const std::lock_guard lock(mutex_);
  endLease();
  if (budget != Budget::kReserve && spaces_.used() + request.size > limits_.max) return {};
  if (request.placement == Placement::kEden) return claimInEden(request, budget);
  if (budget == Budget::kKeep && outsideEden_ + request.size > edenBudget()) return {};
  outsideEden_ += request.size;
  if (request.placement == Placement::kPinned) return spaces_.pinned.allocate(request.size);
  return spaces_.allocateLarge(request.size, request.placement == Placement::kLargeReferences);
}

std::span<std::byte> Collector::claimWithHeadroom(const Request& request) {
  if (spaces_.used() + request.size + limits_.max / kLimitPerHeadroom > limits_.max) return {};
  return claim(request, Budget::kOverdraw);
}

// Nothing if the collection was put off, and the request has to wait for it.
std::optional<std::span<std::byte>> Collector::claimAfterYoung(Thread& thread,
                                                               const Request& request) {
  const StoppedWorld world(thread);
  // Another thread may have collected first.
  const std::span<std::byte> memory = claim(request, Budget::kKeep);
  if (!memory.empty() || !spaces_.canPromoteAll()) return memory;
  const size_t formerlyFilled = spaces_.old.filled().size();
  collectYoung(world, {.cause = kAllocationCause, .awaitedBytes = bytesOutsideEden(request)});
  if (request.placement != Placement::kEden && outsideEden_ > 2 * edenBudget()) return std::nullopt;
  const size_t excess = std::max(limits_.max / kLimitPerExcess, kLeastExcess);
  const bool isFragmented =
      spaces_.resident() + request.size + growthPastHoles(spaces_.old, formerlyFilled) >
      limits_.max + excess;
  return isFragmented && !isAnythingPinned(world) ? memory : claimWithHeadroom(request);
}

std::span<std::byte> Collector::claimAfterFull(Thread& thread, const Request& request) {
  std::span<std::byte> memory;
  const uint32_t ended = markingsEnded_;
  whenNothingIsPinned(thread, [&](const StoppedWorld& world) {
    // Another thread may have collected first.
    if (markingsEnded_ != ended) memory = claim(request, Budget::kKeep);
    for (const Effort effort : {Effort::kFull, Effort::kFullClearingSoft}) {
      if (!memory.empty()) return;
      collectFull(world, effort, kAllocationCause,
                  request.size <= limits_.max ? bytesOutsideEden(request) : 0);
      memory = claimWithHeadroom(request);
    }
  });
  return memory;
}

std::span<std::byte> Collector::claimOrCollect(Thread& thread, const Request& request) {
  std::span<std::byte> memory = claim(request, Budget::kKeep);
  if (memory.empty() && hasReserveAccess) memory = claim(request, Budget::kReserve);
  if (!memory.empty()) return memory;
  // A large array costs its maker too little time for the pauses' share of marking to keep up.
  if (request.placement != Placement::kEden && hasPassedCeiling()) awaitMarking(thread);
  std::optional<std::span<std::byte>> afterYoung;
  while (!(afterYoung = claimAfterYoung(thread, request))) {
    const DeferredSuspension deferred(thread);
    const SafeRegion resting(thread);  // the other threads get to run between the pauses
    std::this_thread::sleep_for(200us);
  }
  memory = afterYoung->empty() ? claimAfterFull(thread, request) : *afterYoung;
  if (memory.empty() && hasReserveAccess) memory = claim(request, Budget::kReserve);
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

bool Collector::hasPassedCeiling() {
  const std::lock_guard lock(mutex_);
  return spaces_.tenuredBytes() > oldSizing_.ceiling();
}

// Returns once the cycle that is marking, if any, has done so. False if no thread would see to it.
bool Collector::awaitMarking(Thread& thread) {
  for (const uint32_t ended = markingsEnded_; cycle_.marker() != nullptr;) {
    if (!cycleThread_.exists() || StoppedWorld::lastRunningThread() != nullptr) return false;
    {
      const SafeRegion waiting(thread);
      futexWait(markingsEnded_, ended, deadlineAfter(100ms));
    }
    if (markingsEnded_ != ended) break;
  }
  return true;
}

bool Collector::isStressDue() {
  const std::lock_guard lock(mutex_);
  return stressSchedule_.isDue();
}

void Collector::stress(Thread& thread) {
  const StoppedWorld world(thread);
  if (!isStressDue()) return;
  const StressSchedule::Step step = stressSchedule_.nextStep();
  if (step == StressSchedule::Step::kFull && !isAnythingPinned(world)) {
    collectFull(world, Effort::kFull, kStressCause);
  } else if (spaces_.canPromoteAll()) {
    collectYoung(world, {kStressCause, step != StressSchedule::Step::kYoung});
  }
}

void Collector::collectFully(Thread& thread, std::string_view cause) {
  whenNothingIsPinned(thread, [&](const StoppedWorld& world) {
    collectFull(world, Effort::kFullAndShrink, cause);
  });
}

// False if there is no room for the young collection that it begins with.
bool Collector::startCycle(Thread& thread, std::string_view cause) {
  if (cycle_.marker() != nullptr) return true;
  const uint32_t ended = markingsEnded_;
  const StoppedWorld world(thread);
  if (cycle_.marker() != nullptr || markingsEnded_ != ended) return true;
  if (!spaces_.canPromoteAll()) return false;
  collectYoung(world, {.cause = cause, .beginsCycle = true});
  return true;
}

// A cycle that is under way may have marked what has died since, so it does not count.
void Collector::collectConcurrently(Thread& thread, std::string_view cause) {
  thread.assertMayReachSafepoint();
  if (!awaitMarking(thread) || !startCycle(thread, cause) || !awaitMarking(thread))
    collectFully(thread, cause);
}

// The triggers change only while the world is stopped.
void Collector::collectIfMetadataGrew(Thread& thread) {
  thread.assertMayReachSafepoint();
  if (metadataTally <= oldSizing_.metadataTrigger()) return;
  if (oldSizing_.metadataCeiling() < kMostMetadata && startCycle(thread, "Metadata Threshold") &&
      (metadataTally <= oldSizing_.metadataCeiling() || awaitMarking(thread))) {
    return;
  }
  collectUntil(thread, "Metadata Limit", [&] {
    return metadataTally <= oldSizing_.metadataTrigger() &&
           oldSizing_.metadataTrigger() < kMostMetadata;
  });
}

// Soft references often hold classes, through the library's reflection caches.
bool Collector::collectUntil(Thread& thread, std::string_view cause, FunctionRef<bool()> succeeds) {
  bool hasSucceeded = false;
  whenNothingIsPinned(thread, [&](const StoppedWorld& world) {
    hasSucceeded = succeeds();  // another thread may have collected first
    for (const Effort effort : {Effort::kFull, Effort::kFullClearingSoft}) {
      if (hasSucceeded) return;
      collectFull(world, effort, cause);
      hasSucceeded = succeeds();
    }
  });
  return hasSucceeded;
}

size_t Collector::committed() const {
  const size_t eden = youngSizing_.edenSize();
  const size_t unusedEden = eden - std::min(eden, spaces_.eden.used());
  return std::min(
      std::max({oldSizing_.goal() + eden, limits_.initial, spaces_.used() + unusedEden}),
      limits_.max);
}

Outlook Collector::outlook(size_t awaitedBytes) const {
  const size_t tenured = std::midpoint(oldSizing_.goal(), oldSizing_.ceiling());
  return {limits_.max, youngSizing_.edenSize(), tenured + youngSizing_.expectedSurvival(),
          formerlyOutsideEden_, awaitedBytes};
}

HeapStatistics Collector::statistics() {
  const std::lock_guard lock(mutex_);
  const size_t max = limits_.max;
  const size_t initial = std::max(limits_.initial, limits_.firstEden);
  // A pinned object's cell is larger than the object, so the limit can be passed by a little.
  const size_t used = std::min(spaces_.used() - lease_.remaining(), max);
  const size_t oldUsed = std::min(spaces_.tenuredBytes(), used);
  const size_t youngUsed = used - oldUsed;
  const size_t youngCommitted =
      std::clamp(youngSizing_.edenSize(), youngUsed, committed() - oldUsed);
  return {.whole = {initial, used, committed(), max},
          .young = {limits_.firstEden, youngUsed, youngCommitted, max},
          .old = {initial - limits_.firstEden, oldUsed, committed() - youngCommitted, max},
          .totals = totals_};
}

ReserveAccess::ReserveAccess() : hadAccess_(std::exchange(hasReserveAccess, true)) {}

ReserveAccess::~ReserveAccess() { hasReserveAccess = hadAccess_; }

Collector& collector() { return *theCollector; }

void initializeHeap() {
  const HeapLimits limits = HeapLimits::from(settings, availableMemory(), mappableBytes());
  referenceShift = limits.shift;
  theCollector = new Collector(limits);
}

void collectGarbage(Thread& thread, std::string_view cause) {
  collector().collectFully(thread, cause);
}

void collectConcurrently(Thread& thread, std::string_view cause) {
  collector().collectConcurrently(thread, cause);
}

HeapStatistics heapStatistics() { return collector().statistics(); }

}  // namespace breve
