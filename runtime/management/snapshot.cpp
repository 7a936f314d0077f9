#include "runtime/management/snapshot.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "runtime/binding/object_arrays.h"
#include "runtime/management/lock_depths.h"
#include "runtime/management/thread_view.h"
#include "vm/base/events.h"
#include "vm/heap/reachable.h"
#include "vm/library/management_names.h"
#include "vm/library/stack_names.h"
#include "vm/library/thread_names.h"
#include "vm/methods/method_body.h"
#include "vm/threads/safepoint.h"
#include "vm/traces/stack_trace.h"

namespace breve::runtime {
namespace {

// The java.lang.Thread that owns each locked object.
using Owners = std::unordered_map<const Object*, Object*>;

// An attaching thread has no name until its constructor has begun.
bool isVisible(const Thread& thread) {
  return thread.javaThread != nullptr && library::threadName.get(thread.javaThread) != nullptr;
}

// The owner of a java.util.concurrent lock that a thread holds exclusively, and otherwise null.
Object* synchronizerOwnerOf(Object* object) {
  if (!library::management::ownableSynchronizer.isInstance(object)) return nullptr;
  return library::management::synchronizerOwner.get(object);
}

std::vector<ThreadView> viewsOf(std::span<Thread* const> stopped) {
  std::vector<ThreadView> views;
  for (Thread* thread : stopped) {
    if (!isVisible(*thread)) continue;
    views.push_back(ThreadView::ofPlatformThread(*thread));
    if (const auto mounted = ThreadView::ofMounted(*thread)) views.push_back(*mounted);
  }
  return views;
}

Owners findOwners(std::span<const ThreadView> views) {
  Owners owners;
  for (const ThreadView& view : views) {
    for (const Object* object : view.locks()) {
      if (object != view.awaitedMonitor()) owners.emplace(object, view.javaThread());
    }
  }
  return owners;
}

void recordMonitors(const ThreadView& view, ThreadSnapshot& record, RootedList& roots) {
  const std::vector<Object*> locks = view.locks();
  if (locks.empty()) return;
  const std::vector<int32_t> depths = depthsOfLocks(view);
  for (size_t i = locks.size(); i-- > 0;) {
    Object* object = locks[i];
    if (object == view.awaitedMonitor()) continue;
    const bool isListed = std::cmp_less(depths[i], record.frames.size());
    record.monitors.push_back({roots.add(object), isListed ? depths[i] : -1});
  }
}

// The frames' classes are kept alive, since the thread will run on.
void recordFrames(const ThreadView& view, size_t depth, ThreadSnapshot& record, RootedList& roots) {
  bool isNewest = true;
  view.forEachFrame([&](const Frame& frame) {
    if (std::exchange(isNewest, false))
      record.isInNativeCode = frame.method->nativeBinding != nullptr;
    if (record.frames.size() == depth) return false;
    if (isHiddenFrame(*frame.method)) return true;
    record.frames.push_back(frame);
    roots.add(frame.method->holder->mirror);
    return true;
  });
}

ThreadSnapshot recordState(const ThreadView& view, const Owners& owners, RootedList& roots) {
  ThreadSnapshot record{.javaThread = roots.add(view.javaThread()),
                        .id = library::threadId.get(view.javaThread()),
                        .activity = view.activity()};
  if (const Thread* thread = view.systemThread()) {
    record.systemId = thread->systemId();
    record.cpuTime = thread->cpuTime();
    record.isSuspended = thread->isSuspended;
  }
  record.activity.settle(uptime());
  if (Object* monitor = view.awaitedMonitor()) {
    record.obstacle = roots.add(monitor);
    const auto owner = owners.find(monitor);
    if (owner != owners.end()) record.obstacleOwner = roots.add(owner->second);
  } else if (isParked(record.activity.status)) {
    record.obstacle = roots.add(library::threadParkBlocker.get(view.javaThread()));
    record.obstacleOwner = roots.add(synchronizerOwnerOf(record.obstacle.get()));
  }
  return record;
}

}  // namespace

int64_t idOf(const Thread& thread) {
  Object* javaThread = __atomic_load_n(&thread.javaThread, __ATOMIC_RELAXED);
  return javaThread == nullptr ? -1 : library::threadId.get(javaThread);
}

void Snapshot::record(std::span<Thread* const> stopped, const SnapshotRequest& request) {
  std::unordered_set<int64_t> wanted;
  if (request.ids) wanted.insert(request.ids->begin(), request.ids->end());

  std::vector<ThreadView> views = viewsOf(stopped);
  if (request.unmounted &&
      std::ranges::count(views, request.unmounted.get(), &ThreadView::javaThread) == 0) {
    views.push_back(ThreadView::ofUnmounted(request.unmounted.get()));
  }
  const Owners owners = findOwners(views);
  for (const ThreadView& view : views) {
    const bool isWanted =
        request.ids ? wanted.contains(library::threadId.get(view.javaThread())) : !view.isVirtual();
    if (!isWanted) continue;
    ThreadSnapshot& record = threads_.emplace_back(recordState(view, owners, roots_));
    recordFrames(view, request.depth, record, roots_);
    if (request.monitors) recordMonitors(view, record, roots_);
  }
  std::ranges::reverse(threads_);
  for (size_t i = 0; i < threads_.size(); ++i) positions_.emplace(threads_[i].id, i);
}

Snapshot::Snapshot(Thread& thread, const SnapshotRequest& request) : roots_(thread) {
  if (request.stopsOnlyThose) {
    const std::unordered_set<int64_t> ids(request.ids->begin(), request.ids->end());
    const Handshake handshake(thread,
                              [&](const Thread& other) { return ids.contains(idOf(other)); });
    record(handshake.threads(), request);
    return;
  }
  const StoppedWorld world(thread);
  std::vector<Thread*> all;
  world.forEachThread([&](Thread& other) { all.push_back(&other); });
  record(all, request);
  if (!request.synchronizers) return;
  forEachReachableObject(world, [&](Object* object) {
    Object* owner = synchronizerOwnerOf(object);
    if (owner == nullptr) return;
    const auto found = positions_.find(library::threadId.get(owner));
    if (found != positions_.end())
      threads_[found->second].synchronizers.push_back(roots_.add(object));
  });
}

const ThreadSnapshot* Snapshot::find(int64_t id) const {
  const auto found = positions_.find(id);
  return found == positions_.end() ? nullptr : &threads_[found->second];
}

// A thread waits for at most one other, so each is visited once.
std::vector<Deadlock> Snapshot::deadlocks(bool includeSynchronizers) const {
  const auto awaitedBy = [&](const ThreadSnapshot& waiter) {
    const ThreadStatus status = waiter.activity.status;
    const bool isHeldUp =
        status == ThreadStatus::kBlocked || (includeSynchronizers && isParked(status));
    return isHeldUp && waiter.obstacleOwner ? find(library::threadId.get(waiter.obstacleOwner))
                                            : nullptr;
  };
  std::vector<Deadlock> found;
  std::unordered_set<const ThreadSnapshot*> visited;
  for (const ThreadSnapshot& start : threads_) {
    Deadlock path;
    const ThreadSnapshot* next = &start;
    for (; next != nullptr && visited.insert(next).second; next = awaitedBy(*next))
      path.push_back(next);
    path.erase(path.begin(), std::ranges::find(path, next));
    if (path.size() > 1) found.push_back(std::move(path));
  }
  return found;
}

size_t traceDepthLimit() {
  return settings.maxStackTraceDepth == 0 ? SIZE_MAX : settings.maxStackTraceDepth;
}

Array* liveThreads(Thread& thread) {
  RootedList alive(thread);
  StoppedWorld(thread).forEachThread([&](const Thread& other) {
    if (isVisible(other)) alive.add(other.javaThread);
  });
  std::vector<Handle> threads = alive.handles();
  std::ranges::reverse(threads);
  return newArrayOf(thread, library::javaThread, threads);
}

Array* newStackTrace(Thread& thread, std::span<const Frame> frames) {
  return newArrayFrom(
      thread, library::traceElement, frames, [](Thread& current, const Frame& frame) {
        const Rooted element(current, library::traceElement.allocate(current));
        describeLine(current, element, *frame.method, lineNumberAt(*frame.method, frame.bci));
        return element.get();
      });
}

}  // namespace breve::runtime
