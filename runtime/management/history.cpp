#include "runtime/management/history.h"

#include <algorithm>

#include "jit/code/code_cache.h"
#include "vm/base/arena.h"
#include "vm/base/events.h"
#include "vm/base/mutex.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/metaspace_limit.h"
#include "vm/threads/thread.h"

namespace breve::runtime {
namespace {

// A listener that never returns must not make the queue grow for ever.
constexpr size_t kLongestQueue = 1024;

struct History {
  Mutex<LockRank::kMemoryHistory> mutex;
  PoolUsages peaks{};
  std::array<std::optional<CollectionRecord>, kCollectionKinds> last;
  bool isWatched = false;
  std::vector<CollectionRecord> queue;
};

constinit History history;
constinit std::atomic<uint32_t> wakeups = 0;
constinit std::atomic<int64_t> compileNanoseconds = 0;

void notePeaks(const PoolUsages& usages) {
  history.mutex.assertHeld();
  for (size_t pool = 0; pool < kPoolCount; ++pool) {
    SpaceUsage& peak = history.peaks[pool];
    const SpaceUsage& now = usages[pool];
    peak = {now.initial, std::max(peak.used, now.used), std::max(peak.committed, now.committed),
            now.max};
  }
}

void wake() {
  wakeups.fetch_add(1);
  futexWakeAll(wakeups);
}

SpaceUsage withUse(SpaceUsage usage, size_t used) {
  usage.used = std::min(used, usage.max);
  usage.committed = std::max(usage.committed, usage.used);
  return usage;
}

void record(const GarbageCollected& event) {
  if (event.kind == CollectionKind::kCards) return;
  const std::chrono::nanoseconds now = uptime();
  const PoolUsages after = currentUsages();
  PoolUsages before = after;
  const size_t oldBefore = std::min(event.oldBefore, event.usedBefore);
  before[kYoungPool] = withUse(after[kYoungPool], event.usedBefore - oldBefore);
  before[kOldPool] = withUse(after[kOldPool], oldBefore);

  const std::lock_guard lock(history.mutex);
  notePeaks(before);
  std::optional<CollectionRecord>& last = history.last[indexOf(event.kind)];
  last = {event.kind,
          last ? last->number + 1 : 1,
          std::string(event.cause),
          now - event.duration,
          now,
          before,
          after};
  if (!history.isWatched || history.queue.size() == kLongestQueue) return;
  history.queue.push_back(*last);
  wake();
}

}  // namespace

void startHistory() {
  subscribe([](const Event& event) {
    if (const auto* collected = std::get_if<GarbageCollected>(&event)) record(*collected);
    if (const auto* compiled = std::get_if<MethodCompiled>(&event)) {
      compileNanoseconds += compiled->duration.count();
    }
  });
}

PoolUsages currentUsages() {
  const NoSafepoint noSafepoint;
  const HeapStatistics heap = heapStatistics();
  // With -XX:MaxMetaspaceSize, the pool shows what counts towards that limit.
  const size_t metadata =
      settings.maxMetadata == 0 ? Arena::totalBytes() : MetaspaceAccount::totalBytes();
  const size_t mostMetadata =
      settings.maxMetadata == 0 ? kNoMaximum : std::max(settings.maxMetadata, metadata);
  const jit::CodeCacheUsage code = jit::codeCacheUsage();
  const PoolUsages now = {heap.young, heap.old, SpaceUsage{0, metadata, metadata, mostMetadata},
                          SpaceUsage{0, code.used, code.used, code.capacity}};
  const std::lock_guard lock(history.mutex);
  notePeaks(now);  // a pool may shrink before its peak is asked for
  return now;
}

SpaceUsage peakUsage(Pool pool) {
  currentUsages();
  const std::lock_guard lock(history.mutex);
  return history.peaks[pool];
}

void resetPeakUsage(Pool pool) {
  const PoolUsages now = currentUsages();
  const std::lock_guard lock(history.mutex);
  history.peaks[pool] = now[pool];
}

std::optional<CollectionRecord> lastCollection(CollectionKind kind) {
  const std::lock_guard lock(history.mutex);
  return history.last[indexOf(kind)];
}

std::chrono::nanoseconds totalCompileTime() { return std::chrono::nanoseconds(compileNanoseconds); }

void wakeCollectionWatcher() {
  const std::lock_guard lock(history.mutex);
  history.isWatched = true;
  wake();
}

std::vector<CollectionRecord> awaitCollections(Thread& thread) {
  static uint32_t seen = 0;
  const SafeRegion safe(thread);
  while (wakeups.load() == seen) futexWait(wakeups, seen);
  const std::lock_guard lock(history.mutex);
  seen = wakeups.load();
  return std::exchange(history.queue, {});
}

}  // namespace breve::runtime
