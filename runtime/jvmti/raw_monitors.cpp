// Agents' own monitors, which any OS thread may use at any time. Its caller is in native code, or
// is the collector.

#include <algorithm>
#include <chrono>
#include <mutex>
#include <unordered_set>

#include "runtime/jvmti/function_table.h"
#include "vm/concurrency/blocking.h"
#include "vm/library/thread_names.h"
#include "vm/library/volatile_field.h"

namespace breve::runtime::jvmti {
namespace {

struct Waiter {
  Wakeups* wakeups;
};

class RawMonitor {
 public:
  // A thread that is suspended must not hold one meanwhile: the agent may need it to resume the
  // thread.
  void enter(size_t entries = 1) {
    if (isOwner()) {
      entries_ += entries;
      return;
    }
    for (mutex_.lock(); mustRest(); mutex_.lock()) {
      mutex_.unlock();
      inVm([](Thread& thread) { thread.poll(); });
    }
    owner_ = pthread_self();
    entries_ = entries;
  }

  void exit() {
    requireOwner();
    if (--entries_ == 0) release();
  }

  // Returns whether an interrupt ended the wait.
  bool wait(Deadline deadline) {
    requireOwner();
    Wakeups own;
    Thread* thread = javaCaller();
    Waiter waiter{thread != nullptr ? &thread->wakeups : &own};
    waiters_.push_back(&waiter);
    const size_t entries = entries_;
    release();
    bool isInterrupted = thread != nullptr && takeInterrupt();
    while (!isInterrupted && waiter.wakeups->await(Wakeups::kRawMonitor | Wakeups::kInterrupt,
                                                   deadline) == Wakeups::kInterrupt)
      isInterrupted = takeInterrupt();
    enter(entries);
    std::erase(waiters_, &waiter);
    waiter.wakeups->take(Wakeups::kRawMonitor);
    return isInterrupted;
  }

  void notify(size_t count) {
    requireOwner();
    const auto end = waiters_.begin() + static_cast<ptrdiff_t>(std::min(count, waiters_.size()));
    std::for_each(waiters_.begin(), end,
                  [](const Waiter* waiter) { waiter->wakeups->post(Wakeups::kRawMonitor); });
    waiters_.erase(waiters_.begin(), end);
  }

  // False if another thread holds it, or waits for a notification.
  bool giveUp() {
    if (!isOwner() && !mutex_.try_lock()) return false;
    const bool isUnused = waiters_.empty();
    release();
    return isUnused;
  }

 private:
  static Thread* javaCaller() {
    Thread* thread = Thread::current();
    return thread != nullptr && thread->isInSafeRegion() && phase == JVMTI_PHASE_LIVE ? thread
                                                                                      : nullptr;
  }

  static bool mustRest() { return javaCaller() != nullptr && javaCaller()->mustRest(); }

  static bool takeInterrupt() {
    bool wasSet = false;
    inVm([&](const Thread& thread) {
      wasSet = thread.javaThread != nullptr &&
               volatileField(library::threadInterrupted, thread.javaThread).exchange(false);
    });
    return wasSet;
  }

  bool isOwner() const { return owner_.load(std::memory_order_relaxed) == pthread_self(); }
  void requireOwner() const { require(isOwner(), JVMTI_ERROR_NOT_MONITOR_OWNER); }

  void release() {
    owner_ = 0;
    mutex_.unlock();
  }

  std::mutex mutex_;  // lint: unranked, since the agent decides the order
  std::atomic<pthread_t> owner_ = 0;
  size_t entries_ = 0;
  std::vector<Waiter*> waiters_;
};

RawMonitor& monitorOf(jrawMonitorID id) {
  require(id != nullptr, JVMTI_ERROR_INVALID_MONITOR);
  return *reinterpret_cast<RawMonitor*>(id);
}

void create(Env& /*env*/, std::string_view /*name*/, jrawMonitorID& result) {
  result = reinterpret_cast<jrawMonitorID>(new RawMonitor);
}

void destroy(Env& /*env*/, jrawMonitorID id) {
  require(monitorOf(id).giveUp(), JVMTI_ERROR_NOT_MONITOR_OWNER);
  delete &monitorOf(id);
}

void enter(Env& /*env*/, jrawMonitorID id) { monitorOf(id).enter(); }

void leave(Env& /*env*/, jrawMonitorID id) { monitorOf(id).exit(); }

void await(Env& /*env*/, jrawMonitorID id, jlong milliseconds) {
  constexpr jlong kLongest = INT64_MAX / 2'000'000;
  const Timeout timeout = milliseconds > 0
                              ? Timeout(std::chrono::milliseconds(std::min(milliseconds, kLongest)))
                              : std::nullopt;
  require(!monitorOf(id).wait(deadlineAfter(timeout)), JVMTI_ERROR_INTERRUPT);
}

template <size_t kCount>
void notify(Env& /*env*/, jrawMonitorID id) {
  monitorOf(id).notify(kCount);
}

}  // namespace

void addRawMonitorFunctions(FunctionTable& table) {
  expose<create, kOnLoad | kStarted>(table.CreateRawMonitor);
  expose<destroy, kOnLoad | kStarted>(table.DestroyRawMonitor);
  expose<enter, kAnyPhase>(table.RawMonitorEnter);
  expose<leave, kAnyPhase>(table.RawMonitorExit);
  expose<await, kAnyPhase>(table.RawMonitorWait);
  expose<notify<1>, kAnyPhase>(table.RawMonitorNotify);
  expose<notify<SIZE_MAX>, kAnyPhase>(table.RawMonitorNotifyAll);
}

}  // namespace breve::runtime::jvmti
