// jdk.internal.vm.ThreadSnapshot, from which JDK 25 writes thread dumps that list virtual threads.
#include <array>

#include "runtime/management/snapshot.h"
#include "runtime/natives/builtin.h"
#include "vm/library/continuation_names.h"

namespace breve::runtime {
namespace {

library::BlockerType blockerTypeOf(ThreadStatus status) {
  using enum library::BlockerType;
  if (status == ThreadStatus::kBlocked) return kWaitingToLock;
  return status == ThreadStatus::kParked || status == ThreadStatus::kTimedParked ? kParkBlocker
                                                                                 : kWaitingOn;
}

Object* describeLocks(Thread& thread, std::span<const HeldMonitor> monitors) {
  const Rooted locks(thread,
                     library::snapshotLock.newArray(thread, static_cast<int32_t>(monitors.size())));
  for (size_t i = 0; i < monitors.size(); ++i) {
    Object* lock = library::snapshotLock.allocate(thread);
    library::snapshotLockDepth.set(lock, monitors[i].depth);
    library::snapshotLockObject.set(lock, monitors[i].object.get());
    locks.array()->put(i, lock);
  }
  return locks.get();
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
  library::snapshotLocks.set(result, describeLocks(thread, found->monitors));
  library::snapshotBlockerType.set(result,
                                   static_cast<int32_t>(blockerTypeOf(found->activity.status)));
  library::snapshotBlocker.set(result, found->obstacle.get());
  return result.get();
}

const Builtins snapshotBuiltins{"jdk/internal/vm/ThreadSnapshot", {builtin<create>("create")}};

}  // namespace
}  // namespace breve::runtime
