// The natives of the beans for memory, its pools and its collectors, and the thread that sends
// their notifications. The library keeps the beans, in the order of the tables here.
#include <algorithm>

#include "runtime/binding/builtin.h"
#include "runtime/binding/java_threads.h"
#include "runtime/binding/object_arrays.h"
#include "runtime/management/history.h"
#include "runtime/process/logging.h"
#include "vm/classes/loader.h"
#include "vm/library/management_names.h"
#include "vm/objects/strings.h"
#include "vm/threads/rooted_list.h"

namespace breve::runtime {
namespace {

namespace names = library::management;
using namespace std::chrono_literals;

// The collectors are numbered as their CollectionKinds.
enum Manager : uint8_t {
  kYoungCollector,
  kFullCollector,
  kConcurrentCollector,
  kMetadataManager,
  kCodeManager,
  kManagerCount
};

constexpr std::array<std::string_view, kManagerCount> kManagerNames{
    collectorName(CollectionKind::kYoung), collectorName(CollectionKind::kFull),
    collectorName(CollectionKind::kCycle), "Metaspace Manager", "CodeCacheManager"};

bool manages(size_t manager, size_t pool) {
  switch (pool) {
    case kYoungPool: return manager == kYoungCollector || manager == kFullCollector;
    case kOldPool: return manager == kFullCollector || manager == kConcurrentCollector;
    case kMetadataPool: return manager == kMetadataManager;
    default: return manager == kCodeManager;
  }
}

bool isHeap(size_t pool) { return pool <= kOldPool; }

template <size_t kCount>
size_t positionOf(Object* name, const std::array<std::string_view, kCount>& known) {
  return std::ranges::find(known, toModifiedUtf8(name)) - known.begin();
}

Pool poolOf(Handle bean) {
  return static_cast<Pool>(positionOf(names::poolName.get(bean), kPoolNames));
}
size_t managerOf(Handle bean) { return positionOf(names::managerName.get(bean), kManagerNames); }

Object* newUsage(Thread& thread, const SpaceUsage& usage) {
  static_assert(static_cast<int64_t>(kNoMaximum) == -1);
  return names::newMemoryUsage.construct(
      thread, static_cast<int64_t>(usage.initial), static_cast<int64_t>(usage.used),
      static_cast<int64_t>(usage.committed), static_cast<int64_t>(usage.max));
}

Array* newUsages(Thread& thread, const PoolUsages& usages) {
  return newArrayFrom(thread, names::memoryUsage, usages, newUsage);
}

// MemoryImpl

Array* makePools(Thread& thread) {
  constexpr int64_t kOff = 0;
  constexpr int64_t kUnsupported = -1;
  RootedList made(thread);
  for (size_t pool = 0; pool < kPoolCount; ++pool) {
    const Rooted name(thread, newString(thread, kPoolNames[pool]));
    // The young pool fills between any two collections, so a threshold on its use means nothing.
    made.add(names::newPool.construct(thread, name, isHeap(pool),
                                      pool == kYoungPool ? kUnsupported : kOff,
                                      isHeap(pool) ? kOff : kUnsupported));
  }
  return newArrayOf(thread, names::poolBean, made.handles());
}

Array* makeManagers(Thread& thread) {
  const bool isExtended = tryLoadClass(thread, Loader::boot(), names::collector.name()) != nullptr;
  const LibraryMethod& newCollector = isExtended ? names::newCollector : names::newPlainCollector;
  RootedList made(thread);
  for (size_t manager = 0; manager < kManagerCount; ++manager) {
    const Rooted name(thread, newString(thread, kManagerNames[manager]));
    made.add((manager <= kConcurrentCollector ? newCollector : names::newManager)
                 .construct(thread, name));
  }
  return newArrayOf(thread, names::managerBean, made.handles());
}

Object* totalUsage(Thread& thread, Handle /*self*/, bool ofHeap) {
  if (ofHeap) return newUsage(thread, heapStatistics().whole);
  const PoolUsages usages = currentUsages();
  const SpaceUsage& metadata = usages[kMetadataPool];
  const SpaceUsage& code = usages[kCodePool];
  return newUsage(thread, {0, metadata.used + code.used, metadata.committed + code.committed,
                           metadata.max == kNoMaximum ? kNoMaximum : metadata.max + code.max});
}

void setVerbose(Thread& /*thread*/, Handle /*self*/, bool isOn) { setLogged(LogTopic::kGc, isOn); }

// MemoryManagerImpl and the collectors

Array* selectBeans(Thread& thread, const LibraryMethod& getAll, const LibraryClass& element,
                   FunctionRef<bool(size_t)> isWanted) {
  Array* all = getAll.call<Object*>(thread)->asArray();
  RootedList selected(thread);
  for (int32_t i = 0; i < all->length; ++i) {
    if (isWanted(i)) selected.add(all->at(i));
  }
  return newArrayOf(thread, element, selected.handles());
}

Array* poolsOfManager(Thread& thread, Handle self) {
  return selectBeans(thread, names::allPools, names::poolBean,
                     [&](size_t pool) { return manages(managerOf(self), pool); });
}

CollectorTotals totalsOf(Handle collector) {
  const auto all = heapStatistics().totals;
  CollectorTotals totals = all[managerOf(collector)];
  if (managerOf(collector) == kYoungCollector)
    totals.time += all[indexOf(CollectionKind::kCards)].time;
  return totals;
}

int64_t collectionCount(Thread& /*thread*/, Handle self) {
  return static_cast<int64_t>(totalsOf(self).collections);
}
int64_t collectionTime(Thread& /*thread*/, Handle self) { return totalsOf(self).time / 1ms; }

Object* newCollectionInfo(Thread& thread, Handle builder, const CollectionRecord& record) {
  const Rooted before(thread, newUsages(thread, record.before));
  const Rooted after(thread, newUsages(thread, record.after));
  return names::newCollectionInfo.construct(thread, builder, static_cast<int64_t>(record.number),
                                            int64_t{record.begin / 1ms}, int64_t{record.end / 1ms},
                                            before, after, nullptr);
}

Object* lastCollectionInfo(Thread& thread, Handle builder, Handle collector) {
  const auto last = lastCollection(static_cast<CollectionKind>(managerOf(collector)));
  return last ? newCollectionInfo(thread, builder, *last) : nullptr;
}

int32_t extraAttributeCount(Thread& /*thread*/) { return 0; }

// Notifications

// Zero where none is set.
constinit std::array<std::atomic<size_t>, kPoolCount> usageThresholds{};
constinit std::array<std::atomic<size_t>, kPoolCount> collectionThresholds{};
constinit std::array<std::atomic<bool>, kManagerCount> hasListeners{};

void announce(Thread& thread, size_t manager, const CollectionRecord& record) {
  const Rooted collector(thread, names::allManagers.call<Object*>(thread)->asArray()->at(manager));
  const Rooted builder(thread, names::infoBuilderOf.call<Object*>(thread, collector));
  const Rooted info(thread, newCollectionInfo(thread, builder, record));
  const Rooted name(thread, names::managerName.get(collector));
  static constexpr std::array<std::string_view, 3> kActions{"end of minor GC", "end of major GC",
                                                            "end of GC cycle"};
  const Rooted action(thread, newString(thread, kActions[manager]));
  const Rooted cause(thread, newString(thread, record.cause));
  const int64_t now = std::chrono::system_clock::now().time_since_epoch() / 1ms;
  names::announceCollection.call(thread, collector, now, name, action, cause, info);
}

// A usage sensor fires when the pool's use crosses the threshold. A collection sensor fires after
// each collection that leaves the pool above it.
void updateSensor(Thread& thread, size_t pool, const SpaceUsage& usage, bool afterCollection) {
  const size_t threshold = (afterCollection ? collectionThresholds : usageThresholds)[pool];
  const LibraryField<Object*>& field =
      afterCollection ? names::poolCollectionSensor : names::poolUsageSensor;
  const Rooted sensor(thread,
                      field.get(names::allPools.call<Object*>(thread)->asArray()->at(pool)));
  if (threshold == 0 || usage.used < threshold) {
    names::clearSensor.call(thread, sensor);
  } else if (afterCollection || !names::isSensorOn.call<bool>(thread, sensor)) {
    names::triggerSensor.call(thread, sensor, 1, Rooted(thread, newUsage(thread, usage)));
  }
}

void sendNotifications(Thread& thread, std::span<const CollectionRecord> records) {
  for (const CollectionRecord& record : records) {
    const size_t manager = indexOf(record.kind);
    if (hasListeners[manager]) announce(thread, manager, record);
    for (size_t pool = 0; pool < kPoolCount; ++pool) {
      if (manages(manager, pool)) updateSensor(thread, pool, record.after[pool], true);
    }
  }
  const PoolUsages now = currentUsages();
  for (size_t pool = 0; pool < kPoolCount; ++pool) updateSensor(thread, pool, now[pool], false);
}

[[noreturn]] void watchCollections(Thread& thread) {
  for (;;) {
    const std::vector<CollectionRecord> records = awaitCollections(thread);
    guarded(thread, [&] { sendNotifications(thread, records); });
    takeException(thread);  // a listener's, or a full heap; the next ones may fare better
  }
}

void startNotifying(Thread& thread) {
  static constinit std::atomic<bool> isStarted = false;
  wakeCollectionWatcher();
  if (!isStarted.exchange(true)) startSystemThread(thread, "Notification Thread", watchCollections);
}

void setHasListeners(Thread& thread, Handle self, Handle /*collector*/, bool has) {
  hasListeners[managerOf(self)] = has;
  startNotifying(thread);
}

// MemoryPoolImpl

template <auto& kThresholds>
void setThreshold(Thread& thread, Handle self, int64_t /*previous*/, int64_t threshold) {
  kThresholds[poolOf(self)] = threshold;
  startNotifying(thread);
}

Object* usageOfPool(Thread& thread, Handle self) {
  return newUsage(thread, currentUsages()[poolOf(self)]);
}
Object* peakOfPool(Thread& thread, Handle self) {
  return newUsage(thread, peakUsage(poolOf(self)));
}
void resetPeakOfPool(Thread& /*thread*/, Handle self) { resetPeakUsage(poolOf(self)); }

Object* usageAfterCollection(Thread& thread, Handle self) {
  const Pool pool = poolOf(self);
  if (!isHeap(pool)) return nullptr;
  std::optional<CollectionRecord> last;
  for (const size_t manager : {kYoungCollector, kFullCollector, kConcurrentCollector}) {
    const auto record = lastCollection(static_cast<CollectionKind>(manager));
    if (manages(manager, pool) && record && (!last || record->end > last->end)) last = record;
  }
  if (last) return newUsage(thread, last->after[pool]);
  const SpaceUsage now = currentUsages()[pool];
  return newUsage(thread, {now.initial, 0, 0, now.max});
}

Array* managersOfPool(Thread& thread, Handle self) {
  return selectBeans(thread, names::allManagers, names::managerBean,
                     [&](size_t manager) { return manages(manager, poolOf(self)); });
}

const Builtins memoryBuiltins{
    "sun/management/MemoryImpl",
    {builtin<makePools>("getMemoryPools0"), builtin<makeManagers>("getMemoryManagers0"),
     builtin<totalUsage>("getMemoryUsage0"), builtin<setVerbose>("setVerboseGC")}};

const Builtins poolBuiltins{
    "sun/management/MemoryPoolImpl",
    {builtin<usageOfPool>("getUsage0"), builtin<peakOfPool>("getPeakUsage0"),
     builtin<resetPeakOfPool>("resetPeakUsage0"),
     builtin<usageAfterCollection>("getCollectionUsage0"),
     builtin<managersOfPool>("getMemoryManagers0"),
     builtin<setThreshold<usageThresholds>>("setUsageThreshold0"),
     builtin<setThreshold<collectionThresholds>>("setCollectionThreshold0"),
     noOperation("setPoolUsageSensor"), noOperation("setPoolCollectionSensor")}};

const Builtins managerBuiltins{"sun/management/MemoryManagerImpl",
                               {builtin<poolsOfManager>("getMemoryPools0")}};

const Builtins collectorBuiltins{
    "sun/management/GarbageCollectorImpl",
    {builtin<collectionCount>("getCollectionCount"), builtin<collectionTime>("getCollectionTime")}};

const Builtins extendedCollectorBuiltins{"com/sun/management/internal/GarbageCollectorExtImpl",
                                         {builtin<setHasListeners>("setNotificationEnabled")}};

const Builtins infoBuiltins{
    "com/sun/management/internal/GcInfoBuilder",
    {builtin<extraAttributeCount>("getNumGcExtAttributes"), noOperation("fillGcAttributeInfo"),
     builtin<lastCollectionInfo>("getLastGcInfo0")}};

}  // namespace
}  // namespace breve::runtime
