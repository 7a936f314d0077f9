#include "vm/concurrency/monitor_queues.h"

#include <array>
#include <unordered_map>

#include "vm/base/mutex.h"
#include "vm/base/no_safepoint.h"
#include "vm/concurrency/blocking.h"
#include "vm/concurrency/unblocking.h"

namespace breve {
namespace {

constexpr size_t kBucketCount = 128;
// Pauses double up to this, for a few microseconds in all: about what sleeping and waking cost.
constexpr int kLongestPause = 64;

using Queue = std::list<Contender*>;

// One monitor's queues. They exist only while one of them has a thread.
struct Queues {
  Queue entering;
  Queue enteringUnmounted;
  Queue waiting;

  bool hasEntrants() const { return !entering.empty() || !enteringUnmounted.empty(); }
  Queue& entrantsLike(const Contender& contender) {
    return contender.thread != nullptr ? entering : enteringUnmounted;
  }
  Object* object() const {
    const Queue& entrants = entering.empty() ? enteringUnmounted : entering;
    return (entrants.empty() ? waiting : entrants).front()->object.get();
  }
};

using QueuesByHash = std::unordered_multimap<uint32_t, Queues>;

struct Bucket {
  Mutex<LockRank::kMonitorQueues> mutex;
  QueuesByHash* monitors = nullptr;  // made at first need, and kept
};

constinit std::array<Bucket, kBucketCount> buckets{};

// Exclusive access to the queues of one object.
class LockedQueues {
 public:
  LockedQueues(Thread& thread, Object* object)
      : hash_(object->hash()), bucket_(buckets[hash_ % kBucketCount]), lock_(bucket_.mutex) {
    thread.assertRunning();
    assert(hash_ != 0);
    if (bucket_.monitors == nullptr) return;
    for (auto [entry, end] = bucket_.monitors->equal_range(hash_); entry != end; ++entry) {
      if (entry->second.object() == object) entry_ = entry;
    }
  }
  LockedQueues(const LockedQueues&) = delete;
  LockedQueues& operator=(const LockedQueues&) = delete;
  ~LockedQueues() {
    if (entry_ && !hasEntrants() && !hasWaiters()) bucket_.monitors->erase(*entry_);
  }

  bool hasEntrants() const { return entry_ && (*entry_)->second.hasEntrants(); }
  bool hasWaiters() const { return entry_ && !(*entry_)->second.waiting.empty(); }

  Queues* operator->() {
    if (bucket_.monitors == nullptr) bucket_.monitors = new QueuesByHash;
    if (!entry_) entry_ = bucket_.monitors->emplace(hash_, Queues());
    return &(*entry_)->second;
  }

 private:
  uint32_t hash_;
  Bucket& bucket_;
  std::lock_guard<decltype(Bucket::mutex)> lock_;
  std::optional<QueuesByHash::iterator> entry_;
};

void showAsEntering(Contender& contender) {
  contender.place = Contender::Place::kEntering;
  if (contender.thread != nullptr) setStatus(*contender.thread, ThreadStatus::kBlocked);
}

// False if the monitor has become free.
bool joinEntrants(Thread& thread, Contender& contender) {
  Object* object = contender.object.get();
  LockedQueues queues(thread, object);
  uint32_t status = object->status.load();
  do {
    if ((status & Object::kLocked) == 0) return false;
  } while (!object->status.compare_exchange_weak(status, status | Object::kContended));
  queues->entrantsLike(contender).push_back(&contender);
  showAsEntering(contender);
  return true;
}

// Dequeues the first entrant. Its Contender may be gone once the table is unlocked.
const Contender* takeHeir(Queue& entrants) {
  if (entrants.empty()) return nullptr;
  Contender* heir = entrants.front();
  entrants.pop_front();
  heir->place = Contender::Place::kNone;
  return heir;
}

}  // namespace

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

bool lockOrJoinEntrants(Thread& thread, Contender& contender, bool isHeir) {
  const NoSafepoint noSafepoint;
  Object* object = contender.object.get();
  while (!lockBySpinning(object)) {
    if (joinEntrants(thread, contender)) return false;
  }
  if (isHeir && LockedQueues(thread, object).hasEntrants()) {
    object->status.fetch_or(Object::kContended);
  }
  return true;
}

void unlockMonitor(Thread& thread, Object* object) {
  const NoSafepoint noSafepoint;
  uint32_t status = object->status.load(std::memory_order_relaxed);
  while ((status & Object::kContended) == 0) {
    if (object->status.compare_exchange_weak(status, status & ~Object::kLocked,
                                             std::memory_order_release)) {
      return;
    }
  }
  Thread* platformHeir = nullptr;
  Object* virtualHeir = nullptr;
  {
    LockedQueues queues(thread, object);
    object->status.fetch_and(~(Object::kLocked | Object::kContended), std::memory_order_release);
    if (!queues.hasEntrants()) return;
    if (const Contender* heir = takeHeir(queues->entering)) platformHeir = heir->thread;
    if (const Contender* heir = takeHeir(queues->enteringUnmounted))
      virtualHeir = heir->virtualThread.get();
  }
  if (platformHeir != nullptr) platformHeir->wakeups.post(Wakeups::kMonitorFree);
  if (virtualHeir != nullptr) unblockLater(virtualHeir);
}

void joinWaiters(Thread& thread, Contender& contender) {
  const NoSafepoint noSafepoint;
  LockedQueues queues(thread, contender.object.get());
  contender.position = queues->waiting.insert(queues->waiting.end(), &contender);
  contender.place = Contender::Place::kWaiting;
}

Contender::Place leaveWaiters(Thread& thread, Contender& contender) {
  const NoSafepoint noSafepoint;
  LockedQueues queues(thread, contender.object.get());
  if (contender.place != Contender::Place::kWaiting) return contender.place;
  queues->waiting.erase(contender.position);
  return std::exchange(contender.place, Contender::Place::kNone);
}

void notifyWaiters(Thread& thread, Object* object, size_t count) {
  const NoSafepoint noSafepoint;
  // An object without an identity hash has no waiters, since waiting gives it one.
  if (object->hash() == 0) return;
  LockedQueues queues(thread, object);
  if (!queues.hasWaiters()) return;
  object->status.fetch_or(Object::kContended);
  for (; count != 0 && queues.hasWaiters(); --count) {
    Contender& waiter = *queues->waiting.front();
    Queue& entrants = queues->entrantsLike(waiter);
    entrants.splice(entrants.end(), queues->waiting, queues->waiting.begin());
    waiter.isNotified = true;
    showAsEntering(waiter);
    if (waiter.thread == nullptr) markNotified(waiter.virtualThread.get());
  }
}

}  // namespace breve
