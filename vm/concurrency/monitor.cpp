// The slow cases of monitors.
#include "vm/concurrency/monitor.h"

#include <algorithm>

#include "vm/base/events.h"
#include "vm/base/no_safepoint.h"
#include "vm/concurrency/backoff.h"
#include "vm/concurrency/blocking.h"
#include "vm/concurrency/monitor_queues.h"
#include "vm/concurrency/upcalls.h"
#include "vm/heap/heap.h"
#include "vm/model/thread_events.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/lock_bias.h"

namespace breve {
namespace {

// Shows a thread as occupied with a monitor, and as runnable again afterwards.
class MonitorActivity {
 public:
  MonitorActivity(Thread& thread, Handle object) : thread_(thread) {
    thread.activity.monitor = object;
  }
  MonitorActivity(const MonitorActivity&) = delete;
  MonitorActivity& operator=(const MonitorActivity&) = delete;
  ~MonitorActivity() {
    thread_.activity.monitor = {};
    setStatus(thread_, ThreadStatus::kRunnable);
  }

 private:
  Thread& thread_;
};

// Blocks until the thread has the monitor. The caller has made a MonitorActivity.
void lock(Thread& thread, Contender& contender, bool isHeir) {
  for (; !lockOrJoinEntrants(thread, contender, isHeir); isHeir = true) {
    thread.block(Wakeups::kMonitorFree);
  }
}

constinit thread_local Backoff backoff;

// The newest entry of the lock stack that names the object, or null.
uintptr_t* findLockEntry(const ThreadState& thread, Object* object) {
  if ((object->status.load(std::memory_order_relaxed) & Object::kLockMask) == 0) return nullptr;
  for (uintptr_t* entry = thread.lockTop - 1; *entry != 0; --entry) {
    if (lockedObject(*entry) == object) return entry;
  }
  return nullptr;
}

[[noreturn]] void throwNotOwner(Thread& thread) {
  raise(thread, library::illegalMonitorStateException, "current thread is not owner");
}

// Returns whether the thread was notified. If so, an exit has woken it as the heir (see
// monitor_queues.h).
bool awaitNotification(Thread& thread, Contender& contender, Deadline deadline) {
  while (!isInterrupted(thread)) {
    const uint32_t reasons = thread.block(Wakeups::kMonitorFree | Wakeups::kInterrupt, deadline);
    if ((reasons & Wakeups::kMonitorFree) != 0) return true;
    if (reasons == 0) break;
  }
  if (leaveWaiters(thread, contender) == Contender::Place::kWaiting) return false;
  thread.block(Wakeups::kMonitorFree);
  return true;
}

void notify(Thread& thread, Object* object, size_t count) {
  if (!holdsMonitor(thread, object)) throwNotOwner(thread);
  notifyWaiters(thread, object, count);
}

}  // namespace

void enterMonitor(Thread& thread, Handle object) {
  thread.assertMayReachSafepoint();
  if (tryEnterMonitor(thread, object.get())) return;
  if (clearStaleBias(object.get()) && tryEnterMonitor(thread, object.get())) return;
  const bool reenters = holdsMonitor(thread, object.get());
  if (!reenters) identityHash(thread, object);  // for the queues, and to be rid of any bias
  thread.pushLock(object.get(), reenters);
  if (reenters) return;
  backoff.keepAway();
  if (lockBySpinning(object.get())) {
    backoff.resume();
    return;
  }
  if (isWanted<MonitorContended>()) {
    --thread.lockTop;  // a listener's code must not take the monitor for its own
    const MonitorActivity activity(thread, object);
    announce(thread, MonitorContended{object});
    thread.pushLock(object.get(), false);
  }
  if (thread.continuation != nullptr) tryBlockUnmounted(thread, object);
  const std::chrono::nanoseconds since = uptime();
  {
    const MonitorActivity activity(thread, object);
    Contender contender{.object = object, .thread = &thread};
    lock(thread, contender, /*isHeir=*/false);
  }
  announce(thread, MonitorWon{object, since});
}

bool releaseMonitor(Thread& thread, Object* object) {
  const NoSafepoint noSafepoint;
  uintptr_t* entry = findLockEntry(thread, object);
  if (entry == nullptr) return false;
  const bool isOutermost = (*entry & ThreadState::kLightEntry) == 0;
  thread.lockTop = std::copy(entry + 1, thread.lockTop, entry);
  if (isOutermost) unlockMonitor(thread, object);
  return true;
}

bool holdsMonitor(const ThreadState& thread, Object* object) {
  return findLockEntry(thread, object) != nullptr;
}

void exitMonitor(Thread& thread, Object* object) {
  if (!releaseMonitor(thread, object)) throwNotOwner(thread);
}

// The lock stack is left as it is, so the depth of recursion needs no saving.
void waitOnMonitor(Thread& thread, Handle object, Timeout timeout) {
  if (!holdsMonitor(thread, object.get())) throwNotOwner(thread);
  announce(thread, MonitorAwaited{object, timeout});
  throwIfInterrupted(thread);
  identityHash(thread, object);  // as in enterMonitor
  tryWaitUnmounted(thread, object, timeout);
  const std::chrono::nanoseconds since = uptime();
  bool notified = false;
  {
    const MonitorActivity activity(thread, object);
    Contender contender{.object = object, .thread = &thread};
    setStatus(thread, timeout ? ThreadStatus::kTimedWaiting : ThreadStatus::kWaiting);
    joinWaiters(thread, contender);
    unlockMonitor(thread, object.get());
    notified = awaitNotification(thread, contender, deadlineAfter(timeout));
    lock(thread, contender, notified);
  }
  announce(thread, MonitorRegained{object, timeout, since, !notified && !isInterrupted(thread)});
  // A thread that was both notified and interrupted must not swallow the notification (JLS 17.2.4).
  if (!notified) throwIfInterrupted(thread);
}

void notifyMonitor(Thread& thread, Object* object) { notify(thread, object, 1); }

void notifyAllOnMonitor(Thread& thread, Object* object) { notify(thread, object, SIZE_MAX); }

}  // namespace breve
