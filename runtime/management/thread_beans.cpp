// The natives of ThreadMXBean. A thread is named by its id, and the calling thread also by zero.
#include <algorithm>

#include "runtime/binding/builtin.h"
#include "runtime/binding/object_arrays.h"
#include "runtime/management/snapshot.h"
#include "vm/base/events.h"
#include "vm/concurrency/thread_life.h"
#include "vm/heap/heap.h"
#include "vm/library/management_names.h"
#include "vm/library/thread_names.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime {
namespace {

namespace names = library::management;
using namespace std::chrono_literals;

constexpr int64_t kUnknown = -1;

std::vector<int64_t> idsIn(Handle array) {
  const std::span ids = array.array()->elements<int64_t>();
  return {ids.begin(), ids.end()};
}

size_t depthFor(int32_t requested) { return requested < 0 ? SIZE_MAX : requested; }

Object* newThreadInfo(Thread& thread, const ThreadSnapshot& other) {
  const auto count = static_cast<int32_t>(other.monitors.size());
  const Rooted trace(thread, newStackTrace(thread, other.frames));
  const Rooted monitors(thread, library::object.newArray(thread, count));
  const Rooted depths(thread, newArray(thread, BasicType::kInt, count));
  for (int32_t i = 0; i < count; ++i) {
    monitors.array()->put(i, other.monitors[i].object.get());
    depths.array()->elements<int32_t>()[i] = other.monitors[i].depth;
  }
  const Rooted synchronizers(thread, newArrayOf(thread, library::object, other.synchronizers));
  const ThreadActivity& activity = other.activity;
  const int32_t state = static_cast<int32_t>(activity.status) |
                        (other.isSuspended ? names::kSuspendedFlag : 0) |
                        (other.isInNativeCode ? names::kInNativeFlag : 0);
  const auto timed = [](std::chrono::nanoseconds time) -> int64_t {
    return Thread::timesContention ? time / 1ms : kUnknown;
  };
  return names::newThreadInfo.construct(
      thread, other.javaThread, state, other.obstacle, other.obstacleOwner,
      static_cast<int64_t>(activity.blockedCount), timed(activity.blockedTime),
      static_cast<int64_t>(activity.waitedCount), timed(activity.waitedTime), trace, monitors,
      depths, synchronizers);
}

void fillInfos(Thread& thread, const Snapshot& snapshot, std::span<const int64_t> ids,
               Handle infos) {
  for (size_t i = 0; i < ids.size(); ++i) {
    if (const ThreadSnapshot* found = snapshot.find(ids[i])) {
      Object* info = newThreadInfo(thread, *found);
      infos.array()->put(i, info);
    }
  }
}

void getInfos(Thread& thread, Handle idArray, int32_t depth, Handle infos) {
  const std::vector<int64_t> ids = idsIn(idArray);
  fillInfos(thread, Snapshot(thread, {.ids = ids, .depth = depthFor(depth)}), ids, infos);
}

// A null `idArray` stands for all threads.
Object* dumpThreads(Thread& thread, Handle idArray, bool monitors, bool synchronizers,
                    int32_t depth) {
  std::vector<int64_t> ids;
  SnapshotRequest request{
      .depth = depthFor(depth), .monitors = monitors, .synchronizers = synchronizers};
  if (idArray) request.ids = ids = idsIn(idArray);
  const Snapshot snapshot(thread, request);
  if (!idArray)
    std::ranges::transform(snapshot.threads(), std::back_inserter(ids), &ThreadSnapshot::id);
  const Rooted infos(thread, names::threadInfo.newArray(thread, static_cast<int32_t>(ids.size())));
  fillInfos(thread, snapshot, ids, infos);
  return infos.get();
}

template <bool kIncludeSynchronizers>
Array* deadlockedThreads(Thread& thread) {
  const Snapshot snapshot(thread, {});
  std::vector<Handle> threads;
  for (const Deadlock& deadlock : snapshot.deadlocks(kIncludeSynchronizers)) {
    std::ranges::transform(deadlock, std::back_inserter(threads), &ThreadSnapshot::javaThread);
  }
  return threads.empty() ? nullptr : newArrayOf(thread, library::javaThread, threads);
}

using Measure = int64_t(const Thread&);

int64_t cpuTime(const Thread& thread) { return thread.cpuTime().count(); }
int64_t userTime(const Thread& thread) { return thread.userTime().count(); }
int64_t allocatedBytes(const Thread& thread) {
  return static_cast<int64_t>(thread.allocatedBytes());
}

// A measure may take a system call, so only the threads that were asked for are measured.
std::unordered_map<int64_t, int64_t> measureEach(Thread& thread, std::span<const int64_t> ids,
                                                 Measure measure) {
  std::unordered_map<int64_t, int64_t> byId;
  for (const int64_t id : ids) byId.emplace(id, kUnknown);
  const Handshake handshake(thread,
                            [&](const Thread& other) { return byId.contains(idOf(other)); });
  for (const Thread* other : handshake.threads()) {
    if (other->javaThread != nullptr) byId.at(idOf(*other)) = measure(*other);
  }
  return byId;
}

template <Measure kMeasure>
int64_t measureOne(Thread& thread, int64_t id) {
  return id == 0 ? kMeasure(thread) : measureEach(thread, {&id, 1}, kMeasure).at(id);
}

template <Measure kMeasure>
void measureMany(Thread& thread, Handle idArray, Handle results) {
  const std::vector<int64_t> ids = idsIn(idArray);
  const auto byId = measureEach(thread, ids, kMeasure);
  std::ranges::transform(ids, results.array()->elements<int64_t>().begin(),
                         [&](int64_t id) { return byId.at(id); });
}

int64_t totalAllocatedBytes(Thread& thread) {
  const StoppedWorld world(thread);
  auto total = static_cast<int64_t>(threadCounts.allocatedByEnded.load());
  world.forEachThread([&](const Thread& other) {
    if (other.javaThread != nullptr) total += allocatedBytes(other);
  });
  return total;
}

// The times start from zero whenever this is switched on.
void setTimesContention(Thread& thread, bool isOn) {
  const StoppedWorld world(thread);
  Thread::timesContention = isOn;
  world.forEachThread([&](Thread& other) {
    ThreadActivity& activity = other.activity;
    activity.blockedTime = activity.waitedTime = {};
    activity.since = isOn && activity.status != ThreadStatus::kRunnable ? uptime() : 0ns;
  });
}

void resetPeak(Thread& /*thread*/) { threadCounts.peak = threadCounts.live.load(); }

// CPU time and allocation are always counted. The library itself hides them when told to.
const Builtins threadBeanBuiltins{
    "sun/management/ThreadImpl",
    {builtin<liveThreads>("getThreads"), builtin<getInfos>("getThreadInfo1"),
     builtin<dumpThreads>("dumpThreads0"),
     builtin<deadlockedThreads<false>>("findMonitorDeadlockedThreads0"),
     builtin<deadlockedThreads<true>>("findDeadlockedThreads0"),
     builtin<measureOne<cpuTime>>("getThreadTotalCpuTime0"),
     builtin<measureMany<cpuTime>>("getThreadTotalCpuTime1"),
     builtin<measureOne<userTime>>("getThreadUserCpuTime0"),
     builtin<measureMany<userTime>>("getThreadUserCpuTime1"),
     builtin<measureOne<allocatedBytes>>("getThreadAllocatedMemory0"),
     builtin<measureMany<allocatedBytes>>("getThreadAllocatedMemory1"),
     builtin<totalAllocatedBytes>("getTotalThreadAllocatedMemory"),
     builtin<setTimesContention>("setThreadContentionMonitoringEnabled0"),
     builtin<resetPeak>("resetPeakThreadCount0"), noOperation("resetContentionTimes0"),
     noOperation("setThreadCpuTimeEnabled0"), noOperation("setThreadAllocatedMemoryEnabled0")}};

}  // namespace
}  // namespace breve::runtime
