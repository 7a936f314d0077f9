// jdk.internal.vm.ThreadSnapshot, from which JDK 25 writes thread dumps that list virtual threads.
#include <array>

#include "runtime/binding/builtin.h"
#include "runtime/binding/object_arrays.h"
#include "runtime/management/snapshot.h"
#include "vm/library/continuation_names.h"

namespace breve::runtime {
namespace {

library::BlockerType blockerTypeOf(ThreadStatus status) {
  using enum library::BlockerType;
  if (status == ThreadStatus::kBlocked) return kWaitingToLock;
  return isParked(status) ? kParkBlocker : kWaitingOn;
}

Object* newLock(Thread& thread, const HeldMonitor& monitor) {
  Object* lock = library::snapshotLock.allocate(thread);
  library::snapshotLockDepth.set(lock, monitor.depth);
  library::snapshotLockObject.set(lock, monitor.object.get());
  return lock;
}

// Null if the thread is not alive.
Object* create(Thread& thread, Handle subject) {
  const std::array ids = {library::threadId.get(subject)};
  const bool isVirtual = library::mountableThread.isInstance(subject.get());
  const Snapshot snapshot(thread, {.ids = ids,
                                   .depth = traceDepthLimit(),
                                   .monitors = true,
                                   .unmounted = isVirtual ? subject : Handle()});
  const ThreadSnapshot* found = snapshot.find(ids[0]);
  if (found == nullptr || found->activity.status == ThreadStatus::kTerminated) return nullptr;
  const Rooted result(thread, library::threadSnapshot.allocate(thread));
  library::snapshotName.set(result, library::threadName.get(subject));
  library::snapshotStatus.set(result, static_cast<int32_t>(found->activity.status));
  if (isVirtual) library::snapshotCarrier.set(result, library::threadCarrier.get(subject));
  const Rooted trace(thread, newStackTrace(thread, found->frames));
  library::snapshotTrace.set(result, library::formatStackTrace.call<Object*>(thread, trace));
  library::snapshotLocks.set(result,
                             newArrayFrom(thread, library::snapshotLock, found->monitors, newLock));
  library::snapshotBlockerType.set(result,
                                   static_cast<int32_t>(blockerTypeOf(found->activity.status)));
  library::snapshotBlocker.set(result, found->obstacle.get());
  return result.get();
}

const Builtins snapshotBuiltins{"jdk/internal/vm/ThreadSnapshot", {builtin<create>("create")}};

}  // namespace
}  // namespace breve::runtime
