// What the cycle's thread does. It touches the heap only while it is running, like a Java thread,
// so every pause finds the cycle between two steps.
#include "vm/heap/collector.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

using namespace std::chrono_literals;

// A program is idle if its collections in this time have emptied no more of eden than this.
constexpr std::chrono::nanoseconds kIdleTime = 5s;
constexpr size_t kMostIdleGarbage = 12 * kMiB;
// The program runs for this long before the cycle asks for a pause, and longer if those are in
// vain.
constexpr std::chrono::nanoseconds kLeastGap = 2ms;
constexpr std::chrono::nanoseconds kLongestGap = 100ms;
constexpr std::chrono::nanoseconds kReleaseSlice = 100us;

}  // namespace

void Collector::workOnCycle(Thread& thread) {
  const auto isStopWanted = [&] { return thread.stackLimit == ThreadState::kPollRequested; };
  const auto workers = [] { return concurrentWorkers(); };
  const auto atOnce = [] { return true; };
  std::chrono::nanoseconds gap = kLeastGap;
  while (cycle_.phase() != OldCycle::Phase::kIdle) {
    if (!cycle_.work({crew_, workers, atOnce}, isStopWanted)) {
      thread.poll();
    } else if (cycle_.marker() == nullptr) {
      continue;
    } else if (const auto rest = lastPause_.end + gap - uptime(); rest > 0ns) {
      cycleThread_.sleep(thread, rest);  // a pause that comes anyway will do
    } else if (pauseForMarking(thread)) {
      gap = std::min(gap + gap / 16, kLongestGap);
    } else {
      collectFully(thread, cycleStart_.cause);
    }
  }
}

// False if there is no room for a young collection.
bool Collector::pauseForMarking(Thread& thread) {
  const Period seen = lastPause_;
  const StoppedWorld world(thread);
  if (lastPause_.end != seen.end) return true;  // another thread came first
  if (!spaces_.canPromoteAll()) return false;
  // Nobody waits for this pause to get anywhere, so it may always stop early.
  const size_t chunksDone = std::exchange(spaces_.refinement.chunksDone, 0);
  collectYoung(world, {.cause = "Marking Done"});
  if (spaces_.refinement.chunksDone != 0) spaces_.refinement.chunksDone = chunksDone;
  return true;
}

// Allocation needs the mutex too, so this takes turns with it. Stops when a cycle begins.
void Collector::releaseInSlices(Thread& thread, FunctionRef<bool(TimeIsUp)> release) {
  while (cycle_.phase() == OldCycle::Phase::kIdle) {
    if (const std::lock_guard lock(mutex_); release(TimeLimit(kReleaseSlice))) return;
    cycleThread_.sleep(thread, kReleaseSlice);
  }
}

void Collector::shrinkWhileIdle(Thread& thread) {
  startCycle(thread, "Idle");
  workOnCycle(thread);
  releaseInSlices(thread, [&](TimeIsUp timeIsUp) { return spaces_.release(0, 0, timeIsUp); });
  const StoppedWorld world(thread);
  if (cycle_.phase() != OldCycle::Phase::kIdle) return;
  youngSizing_.afterIdling();
  releaseAllSpareMemory(spaces_, limits_.firstEden);
}

void Collector::runCycles(Thread& thread) {
  const auto collections = [this] { return totals_[indexOf(CollectionKind::kYoung)].collections; };
  uint64_t whenLastShrunk = 0;
  bool wasBusy = true;  // since then
  for (;;) {
    workOnCycle(thread);
    releaseInSlices(thread, [&](TimeIsUp timeIsUp) {
      return releaseSpareMemory(spaces_, outlook(0), timeIsUp);
    });
    if (cycle_.phase() != OldCycle::Phase::kIdle) continue;
    const uint64_t before = collections();
    const bool isWoken = cycleThread_.sleep(thread, kIdleTime);
    const uint64_t meanwhile = collections() - before;
    if (isWoken || meanwhile * youngSizing_.edenSize() > kMostIdleGarbage) {
      wasBusy = true;
    } else if (std::exchange(wasBusy, false) || (meanwhile == 0 && before != whenLastShrunk)) {
      shrinkWhileIdle(thread);
      whenLastShrunk = collections();
    }
  }
}

}  // namespace breve
