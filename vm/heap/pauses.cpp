// What the collector does while the world is stopped.
#include <malloc.h>

#include "vm/base/metadata_tally.h"
#include "vm/heap/collector.h"
#include "vm/heap/spare_memory.h"
#include "vm/heap/upcalls.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

// A young pause that has used its time up still has this much for the cycle, and for giving memory
// back.
constexpr nanoseconds kLeastForCycle = 500us;
constexpr nanoseconds kLongestRelease = 300us;
constexpr uint32_t kMostLateness = 8;
// An eden of this size is worth a thread that gives it back when the program idles.
constexpr size_t kEdenWorthWatching = 48 * kMiB;
// The tables of dead loaders go back to malloc, which keeps their pages unless it is asked.
constexpr size_t kMetadataWorthTrimming = 8 * kMiB;

}  // namespace

Pause Collector::beginPause(const StoppedWorld& world, bool isVerified) {
  endLease();
  const std::optional<int64_t> now = softReferenceClock();
  const size_t free = limits_.max - std::min(spaces_.tenuredBytes(), limits_.max);
  const int64_t softDeadline =
      now ? *now - static_cast<int64_t>(free / kMiB) * settings.softMillisecondsPerMiB : 0;
  return {world, spaces_, crew_, {referenceFields(), softDeadline}, lastPause_, isVerified};
}

void Collector::endPause(Pause& pause, CollectionKind kind, std::string_view cause) {
  lastPause_ = pause.soFar();
  if (settings.stressGc) {
    size_t roots = 0;
    pause.collection().mutators.visitRoots([&](Object*) { ++roots; });
    stressSchedule_.collected(roots, spaces_.used());
  }
  announce(pause.end(kind, cause, committed()));
}

void Collector::announce(const GarbageCollected& event) {
  CollectorTotals& totals = totals_[indexOf(event.kind)];
  ++totals.collections;
  totals.time += event.duration;
  publish(event);
}

void Collector::collectYoung(const StoppedWorld& world, const Occasion& occasion) {
  // Checking each of the stress mode's many young collections would take minutes.
  Pause pause = beginPause(world, settings.verifyHeap && occasion.cause != kStressCause);
  Marker* marker = cycle_.marker();
  const bool wasMarkerIdle = marker != nullptr && marker->isDone();
  const std::string_view cycleCause = marker == nullptr ? causeForCycle(occasion) : "";
  if (marker != nullptr) {
    marker->references().follow(pause.collection().referenceRules);
  } else {
    sweepAhead(pause, !cycleCause.empty());
  }

  // Dead tenured objects keep young ones alive, and those would keep the cycle from freeing what
  // they refer to. So a cycle begins with nothing young.
  const Tenuring tenuring = cycleCause.empty() ? youngSizing_.tenuring() : Tenuring{};
  const size_t filled = spaces_.eden.used();
  const TimeLimit cardLimit(2 * youngSizing_.slice());
  const bool mayWait = mayPutOff(occasion);
  const std::optional<Survival> survival = breve::collectYoung(
      pause.collection(), tenuring, marker, [&] { return mayWait && cardLimit(); });
  if (!survival) {
    edenExtension_.extendFrom(filled);
    return endPause(pause, CollectionKind::kCards, occasion.cause);
  }
  edenExtension_ = {};
  formerlyOutsideEden_ = std::exchange(outsideEden_, 0);
  youngSizing_.after({pause.soFar(), filled, *survival, spaces_.tenuredBytes(),
                      oldSizing_.isLittleLive(), pause.collection().staffing.workers});

  if (!cycleCause.empty()) beginCycle(pause, cycleCause);
  const auto endedCycle = marker != nullptr ? advanceMarking(pause, wasMarkerIdle) : std::nullopt;
  releaseSpareMemory(spaces_, outlook(occasion.awaitedBytes), TimeLimit(kLongestRelease));
  supplyForSurvivors(spaces_, youngSizing_, limits_.max);
  if (youngSizing_.edenSize() >= kEdenWorthWatching && !cycleThread_.exists()) wakeCycleThread();
  endPause(pause, CollectionKind::kYoung, occasion.cause);
  if (endedCycle) announce(*endedCycle);
}

// Empty if none is due.
std::string_view Collector::causeForCycle(const Occasion& occasion) const {
  if (occasion.beginsCycle) return occasion.cause;
  const bool isDue = cycle_.phase() == OldCycle::Phase::kIdle &&
                     spaces_.tenuredBytes() + occasion.awaitedBytes > oldSizing_.trigger();
  return isDue ? "Tenured Threshold" : "";
}

// Whether the program can go on for a while if eden is not emptied.
bool Collector::mayPutOff(const Occasion& occasion) const {
  return !occasion.beginsCycle && !settings.stressGc && spaces_.eden.hasRoomFor(kMiB) &&
         spaces_.used() + occasion.awaitedBytes + kMiB < limits_.max - limits_.max / 8;
}

// Promotion would otherwise take new memory while there are holes that nobody has found yet.
void Collector::sweepAhead(Pause& pause, bool toTheEnd) {
  const TimeLimit limit(youngSizing_.slice() / 4);
  const auto isEnough = [&] {
    return !toTheEnd && (settings.stressGc || limit() ||
                         spaces_.old.holeBytes() > youngSizing_.expectedSurvival());
  };
  if (settings.stressGc || !isEnough()) cycle_.work(pause.collection().staffing, isEnough);
}

void Collector::beginCycle(Pause& pause, std::string_view cause) {
  freeRetiredCode(pause.world());
  cycleStart_ = {cause, uptime(), spaces_.tenuredBytes()};
  cycle_.begin(pause.collection());
  wakeCycleThread();
}

void Collector::wakeCycleThread() {
  if (!settings.stressGc) cycleThread_.wake();
}

// A pause marks if the cycle's thread has run out of work, or is behind. While it stays behind,
// pauses come ever more often, which slows the program by as much as is needed. Returns the cycle's
// event if marking has ended.
std::optional<GarbageCollected> Collector::advanceMarking(Pause& pause, bool wasMarkerIdle) {
  const Marker& marker = *cycle_.marker();
  const size_t usedBefore = spaces_.used();
  const size_t tenuredBefore = spaces_.tenuredBytes();
  const size_t due = oldSizing_.scanningDue(cycleStart_.tenuredBytes, tenuredBefore);
  if (marker.scannedBytes() >= due) {
    lateness_ = 0;
    if (!wasMarkerIdle && cycleThread_.exists()) return std::nullopt;
  }

  const TimeLimit limit(std::max(youngSizing_.slice() - pause.soFar().length(), kLeastForCycle));
  int32_t steps = settings.stressGc ? stressSchedule_.stepsOfMarking() : 0;
  const auto timeIsUp = [&] { return settings.stressGc ? --steps < 0 : limit(); };
  if (!cycle_.tryToEndMarking(pause.collection(), timeIsUp, settings.verifyHeap)) {
    if (marker.scannedBytes() < due) lateness_ = std::min(lateness_ + 1, kMostLateness);
    return std::nullopt;
  }
  const Period period{cycleStart_.time, uptime()};
  const size_t growth = tenuredBefore - cycleStart_.tenuredBytes;
  const size_t live = spaces_.tenuredBytes() - std::min(spaces_.tenuredBytes(), growth);
  noteMarkingEnded({period, cycleStart_.tenuredBytes, live, growth, metadataTally});
  return GarbageCollected{CollectionKind::kCycle, cycleStart_.cause, usedBefore,
                          spaces_.used(),         committed(),       period.length(),
                          tenuredBefore};
}

void Collector::noteMarkingEnded(const Census& census) {
  oldSizing_.after(census);
  lateness_ = 0;
  ++markingsEnded_;
  futexWakeAll(markingsEnded_);
}

void Collector::collectFull(const StoppedWorld& world, Effort effort, std::string_view cause,
                            size_t awaitedBytes) {
  Pause pause = beginPause(world, settings.verifyHeap);
  const size_t tenuredBefore = spaces_.tenuredBytes();
  const size_t metadataBefore = metadataTally;
  if (effort == Effort::kFullClearingSoft)
    pause.collection().referenceRules.softDeadline = INT64_MAX;
  cycle_.abandon();
  freeRetiredCode(world);
  breve::collectFull(pause.collection());
  edenExtension_ = {};
  outsideEden_ = 0;
  oldSizing_.forgetPeak();
  noteMarkingEnded({pause.soFar(), tenuredBefore, spaces_.used() + awaitedBytes, 0, metadataTally});
  if (effort == Effort::kFull) {
    releaseSpareMemory(spaces_, outlook(awaitedBytes), kNoTimeLimit);
  } else {
    releaseAllSpareMemory(spaces_, limits_.firstEden);
  }
  if (effort == Effort::kFullAndShrink && metadataTally + kMetadataWorthTrimming < metadataBefore)
    malloc_trim(0);
  endPause(pause, CollectionKind::kFull, cause);
}

}  // namespace breve
