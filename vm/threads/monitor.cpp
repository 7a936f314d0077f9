// The slow cases of monitors.
//
// An exit that finds the `contended` bit clears it and wakes one entrant, the heir, which competes
// for the monitor like any other thread. Whether it wins or queues again, the heir sets the bit
// again for those behind it. Until then exits take the fast path, so one wakeup is under way at
// most.
//
// The table is used only by running threads, with no safepoint while a bucket is locked. So the
// handles in it can be compared, and no thread in it can be deleted.
#include "vm/threads/monitor.h"

#include <algorithm>
#include <array>
#include <forward_list>
#include <list>
#include <mutex>

#include "vm/heap/heap.h"
#include "vm/library/exceptions.h"

namespace breve {
namespace {

constexpr size_t kBucketCount = 512;
// Pauses double up to this, for a few microseconds in all: about what sleeping and waking cost.
constexpr int kLongestPause = 64;

// A thread in a queue has the object in `activity.monitor`.
using ThreadQueue = std::list<Thread*>;

// Exists while either queue has a thread.
struct Queues {
  ThreadQueue entering;
  ThreadQueue waiting;

  bool isEmpty() const { return entering.empty() && waiting.empty(); }
  Object* object() const {
    return (entering.empty() ? waiting : entering).front()->activity.monitor.get();
  }
};

struct Bucket {
  std::mutex mutex;
  std::forward_list<Queues> monitors;
};

std::array<Bucket, kBucketCount> buckets{};

// Exclusive access to the queues of one object.
class LockedQueues {
 public:
  LockedQueues(Thread& thread, Object* object)
      : bucket_(buckets[static_cast<size_t>(identityHash(thread, object)) % kBucketCount]),
        lock_(bucket_.mutex) {
    const auto found = std::ranges::find(bucket_.monitors, object, &Queues::object);
    if (found != bucket_.monitors.end()) queues_ = &*found;
  }
  LockedQueues(const LockedQueues&) = delete;
  LockedQueues& operator=(const LockedQueues&) = delete;
  ~LockedQueues() {
    if (queues_ != nullptr && queues_->isEmpty()) {
      bucket_.monitors.remove_if([](const Queues& queues) { return queues.isEmpty(); });
    }
  }

  bool hasEntrants() const { return queues_ != nullptr && !queues_->entering.empty(); }
  bool hasWaiters() const { return queues_ != nullptr && !queues_->waiting.empty(); }

  Queues* operator->() {
    if (queues_ == nullptr) queues_ = &bucket_.monitors.emplace_front();
    return queues_;
  }

 private:
  Bucket& bucket_;
  std::lock_guard<std::mutex> lock_;
  Queues* queues_ = nullptr;
};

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
    thread_.setStatus(ThreadStatus::kRunnable);
  }

 private:
  Thread& thread_;
};

bool lockBySpinning(Object* object) {
  for (int pauses = 1;; pauses *= 2) {
    uint32_t status = object->status.load(std::memory_order_relaxed);
    while ((status & Object::kLocked) == 0) {
      if (object->status.compare_exchange_weak(status, status | Object::kLocked,
                                               std::memory_order_acquire)) {
        return true;
      }
    }
    if (pauses > kLongestPause) return false;
    for (int i = 0; i < pauses; ++i) relaxProcessor();
  }
}

// False if the monitor has become free.
bool joinEntrants(Thread& thread, Object* object) {
  LockedQueues queues(thread, object);
  uint32_t status = object->status.load();
  do {
    if ((status & Object::kLocked) == 0) return false;
  } while (!object->status.compare_exchange_weak(status, status | Object::kContended));
  queues->entering.push_back(&thread);
  thread.setStatus(ThreadStatus::kBlocked);
  return true;
}

// Within a MonitorActivity.
void lock(Thread& thread, Handle object, bool isHeir) {
  while (!lockBySpinning(object.get())) {
    if (!joinEntrants(thread, object.get())) continue;
    thread.block(Wakeups::kMonitorFree);
    isHeir = true;
  }
  if (isHeir && LockedQueues(thread, object.get()).hasEntrants()) {
    object->status.fetch_or(Object::kContended);
  }
}

void unlock(Thread& thread, Object* object) {
  uint32_t status = object->status.load(std::memory_order_relaxed);
  while ((status & Object::kContended) == 0) {
    if (object->status.compare_exchange_weak(status, status & ~Object::kLocked,
                                             std::memory_order_release)) {
      return;
    }
  }
  Thread* heir = nullptr;
  {
    LockedQueues queues(thread, object);
    object->status.fetch_and(~(Object::kLocked | Object::kContended), std::memory_order_release);
    if (!queues.hasEntrants()) return;
    heir = queues->entering.front();
    queues->entering.pop_front();
  }
  heir->wakeups.post(Wakeups::kMonitorFree);
}

// The newest entry of the lock stack that names the object, or null.
uintptr_t* findLockEntry(const ThreadState& thread, Object* object) {
  if ((object->status.load(std::memory_order_relaxed) & Object::kLocked) == 0) return nullptr;
  for (uintptr_t* entry = thread.lockTop - 1; *entry != 0; --entry) {
    if (lockedObject(*entry) == object) return entry;
  }
  return nullptr;
}

[[noreturn]] void throwNotOwner(Thread& thread) {
  raise(thread, library::illegalMonitorStateException, "current thread is not owner");
}

ThreadQueue::iterator joinWaiters(Thread& thread, Object* object, ThreadStatus status) {
  LockedQueues queues(thread, object);
  const auto place = queues->waiting.insert(queues->waiting.end(), &thread);
  thread.setStatus(status);
  return place;
}

// False if it is too late: the thread has been notified, which shows it as blocked.
bool leaveWaiters(Thread& thread, Object* object, ThreadQueue::iterator place) {
  LockedQueues queues(thread, object);
  if (thread.activity.status == ThreadStatus::kBlocked) return false;
  queues->waiting.erase(place);
  return true;
}

// Returns whether the thread was notified. If so, it is now the heir.
bool awaitNotification(Thread& thread, Handle object, ThreadQueue::iterator place,
                       Deadline deadline) {
  while (!thread.isInterrupted()) {
    const uint32_t reasons = thread.block(Wakeups::kMonitorFree | Wakeups::kInterrupt, deadline);
    if ((reasons & Wakeups::kMonitorFree) != 0) return true;
    if (reasons == 0) break;
  }
  if (leaveWaiters(thread, object.get(), place)) return false;
  thread.block(Wakeups::kMonitorFree);
  return true;
}

// A notified thread is not woken, since it could only block again: it becomes an entrant.
void notify(Thread& thread, Object* object, size_t count) {
  if (!holdsMonitor(thread, object)) throwNotOwner(thread);
  // Waiting would have given the object a hash.
  if (object->status.load(std::memory_order_relaxed) >> Object::kHashShift == 0) return;
  LockedQueues queues(thread, object);
  if (!queues.hasWaiters()) return;
  object->status.fetch_or(Object::kContended);
  for (; count != 0 && queues.hasWaiters(); --count) {
    queues->waiting.front()->setStatus(ThreadStatus::kBlocked);
    queues->entering.splice(queues->entering.end(), queues->waiting, queues->waiting.begin());
  }
}

}  // namespace

void enterMonitor(Thread& thread, Handle object) {
  if (tryEnterMonitor(thread, object.get())) return;
  if (thread.lockTop == thread.lockEnd) thread.growLockStack();
  const bool reenters = holdsMonitor(thread, object.get());
  if (!reenters) {
    const MonitorActivity activity(thread, object);
    lock(thread, object, false);
  }
  *thread.lockTop++ =
      reinterpret_cast<uintptr_t>(object.get()) | (reenters ? ThreadState::kReentered : 0);
}

bool releaseMonitor(Thread& thread, Object* object) {
  uintptr_t* entry = findLockEntry(thread, object);
  if (entry == nullptr) return false;
  const bool isOutermost = (*entry & ThreadState::kReentered) == 0;
  thread.lockTop = std::copy(entry + 1, thread.lockTop, entry);
  if (isOutermost) unlock(thread, object);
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
  thread.throwIfInterrupted();
  bool notified = false;
  {
    const MonitorActivity activity(thread, object);
    const auto place = joinWaiters(thread, object.get(),
                                   timeout ? ThreadStatus::kTimedWaiting : ThreadStatus::kWaiting);
    unlock(thread, object.get());
    notified = awaitNotification(thread, object, place, deadlineAfter(timeout));
    lock(thread, object, notified);
  }
  // A thread that was both notified and interrupted must not swallow the notification (JLS 17.2.4).
  if (!notified) thread.throwIfInterrupted();
}

void notifyMonitor(Thread& thread, Object* object) { notify(thread, object, 1); }

void notifyAllOnMonitor(Thread& thread, Object* object) { notify(thread, object, SIZE_MAX); }

}  // namespace breve
