// The state of threads at one instant, for stack traces of other threads, thread dumps and the
// management beans. Taking one stops the world, and allocates nothing in the heap.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "vm/execution/frames.h"
#include "vm/threads/rooted_list.h"

namespace breve::runtime {

inline bool isParked(ThreadStatus status) {
  return status == ThreadStatus::kParked || status == ThreadStatus::kTimedParked;
}

struct HeldMonitor {
  Handle object;
  int32_t depth;  // of the frame that entered it; -1 if none of the listed frames did
};

struct ThreadSnapshot {
  Handle javaThread;
  int64_t id = 0;
  int32_t systemId = 0;
  ThreadActivity activity;  // without `monitor`
  std::chrono::nanoseconds cpuTime{};
  bool isSuspended = false;
  bool isInNativeCode = false;

  // The monitor that the thread is blocked on or waits on, or what it is parked for.
  Handle obstacle;
  Handle obstacleOwner;  // a java.lang.Thread

  std::vector<Frame> frames;          // without the hidden ones
  std::vector<HeldMonitor> monitors;  // newest first
  std::vector<Handle> synchronizers;
};

struct SnapshotRequest {
  std::optional<std::span<const int64_t>> ids;  // nothing for all threads
  size_t depth = 0;
  bool monitors = false;
  bool synchronizers = false;  // which takes a walk of the whole heap
  // A virtual thread to list even if it is unmounted. Any other is listed only if its id is asked
  // for and it is mounted.
  Handle unmounted;
  // Only the platform threads that `ids` names are stopped, so the owners of locks are unknown.
  bool stopsOnlyThose = false;
};

// Of its java.lang.Thread, or -1 if it has none. The thread may be running.
int64_t idOf(const Thread& thread);

// Threads of which each waits for a lock that the next holds, and the last for one of the first's.
using Deadlock = std::vector<const ThreadSnapshot*>;

class Snapshot {
 public:
  Snapshot(Thread& thread, const SnapshotRequest& request);

  // Oldest first.
  std::span<const ThreadSnapshot> threads() const { return threads_; }
  // Null if the thread was not alive.
  const ThreadSnapshot* find(int64_t id) const;
  std::vector<Deadlock> deadlocks(bool includeSynchronizers) const;

 private:
  void record(std::span<Thread* const> stopped, const SnapshotRequest& request);

  RootedList roots_;
  std::vector<ThreadSnapshot> threads_;
  std::unordered_map<int64_t, size_t> positions_;
};

// -XX:MaxJavaStackTraceDepth, as a request's depth.
size_t traceDepthLimit();

// A Thread[], oldest first, and a StackTraceElement[].
Array* liveThreads(Thread& thread);
Array* newStackTrace(Thread& thread, std::span<const Frame> frames);

}  // namespace breve::runtime
