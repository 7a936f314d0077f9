#include "vm/concurrency/thread_life.h"

#include <utility>

#include "vm/concurrency/blocking.h"
#include "vm/concurrency/monitor.h"
#include "vm/library/thread_names.h"
#include "vm/library/volatile_field.h"
#include "vm/model/thread_events.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

// Bound threads that are not daemons.
constinit std::atomic<uint32_t> nonDaemonCount = 0;

[[noreturn]] void throwCannotStart(Thread& parent) {
  constexpr std::string_view kMessage =
      "unable to create native thread: possibly out of memory or process/resource limits reached";
  announce(parent, ResourceExhausted{kMessage, false, true});
  raise(parent, library::outOfMemoryError, kMessage);
}

Thread& createOrThrow(Thread& parent, size_t stackSize) {
  try {
    return Thread::create(stackSize);
  } catch (const std::bad_alloc&) {
    throwCannotStart(parent);
  }
}

void countStart(bool daemon) {
  ++threadCounts.started;
  if (daemon) ++threadCounts.daemons;
  const uint32_t live = ++threadCounts.live;
  uint32_t peak = threadCounts.peak;
  while (peak < live && !threadCounts.peak.compare_exchange_weak(peak, live)) {
  }
}

void countOffNonDaemon() {
  if (nonDaemonCount.fetch_sub(1) <= 2) futexWakeAll(nonDaemonCount);
}

void unbind(Thread& thread, ThreadStatus status) {
  if (thread.isDaemon) --threadCounts.daemons;
  --threadCounts.live;
  threadCounts.allocatedByEnded += thread.allocatedBytes();
  setStatus(thread, status);
  volatileField(library::threadPeer, thread.javaThread).store(0);
  thread.javaThread = thread.currentThread = nullptr;
}

}  // namespace

void startThread(Thread& parent, Handle javaThread, size_t stackSize, bool daemon,
                 std::function<void(Thread&)> body) {
  std::function<void(Thread&)> wholeLife = [body = std::move(body)](Thread& thread) {
    announce(thread, ThreadStarted{});
    guarded(thread, [&] { body(thread); });
    endThread(thread);
  };
  announce(parent, ThreadLaunching{javaThread});
  Thread& child = createOrThrow(parent, stackSize);
  bindThread(child, javaThread, daemon);
  if (child.launch(std::move(wholeLife))) return;
  unbind(child, ThreadStatus::kNew);
  child.discard();
  if (!daemon) countOffNonDaemon();
  throwCannotStart(parent);
}

void bindThread(Thread& thread, Handle javaThread, bool daemon) {
  thread.javaThread = thread.currentThread = javaThread.get();
  thread.isDaemon = daemon;
  if (!daemon) nonDaemonCount.fetch_add(1);
  countStart(daemon);
  setStatus(thread, ThreadStatus::kRunnable);
  volatileField(library::threadPeer, javaThread.get()).store(reinterpret_cast<int64_t>(&thread));
}

void endThread(Thread& thread) {
  if (thread.javaThread != nullptr) {
    announce(thread, ThreadEnding{});
    const Rooted ended(thread, thread.javaThread);
    const Synchronized lock(thread, ended.get());
    unbind(thread, ThreadStatus::kTerminated);
    notifyAllOnMonitor(thread, ended.get());
  }
  while (!thread.heldLocks().empty()) exitMonitor(thread, lockedObject(thread.heldLocks().back()));
  const bool wasDaemon = thread.isDaemon;
  thread.detach();
  if (!wasDaemon) countOffNonDaemon();
}

Thread* threadOf(Object* javaThread) {
  return reinterpret_cast<Thread*>(volatileField(library::threadPeer, javaThread).load());
}

void awaitLastNonDaemon(Thread& thread) {
  const uint32_t own = thread.isDaemon ? 0 : 1;
  const SafeRegion safe(thread);
  for (uint32_t count = 0; (count = nonDaemonCount.load()) > own;) futexWait(nonDaemonCount, count);
}

}  // namespace breve
