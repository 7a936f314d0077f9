#include "vm/concurrency/blocking.h"

#include "vm/concurrency/backoff.h"
#include "vm/concurrency/stack_check.h"
#include "vm/concurrency/thread_life.h"
#include "vm/library/thread_names.h"
#include "vm/library/volatile_field.h"
#include "vm/model/thread_events.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

// A thread that parks again at once, and has woken no other, has lost the race for a lock.
constinit thread_local Backoff futileParks;

}  // namespace

void sleepFor(Thread& thread, std::chrono::nanoseconds duration) {
  thread.assertMayReachSafepoint();
  const Deadline deadline = deadlineAfter(duration);
  const std::chrono::nanoseconds since = beginTiming<SleepEnded>();
  setStatus(thread, ThreadStatus::kSleeping);
  while (!isInterrupted(thread) && thread.block(Wakeups::kInterrupt, deadline) != 0) {
  }
  setStatus(thread, ThreadStatus::kRunnable);
  announce(thread, SleepEnded{since, duration});
  throwIfInterrupted(thread, "sleep interrupted");
}

void park(Thread& thread, Timeout timeout) {
  thread.assertMayReachSafepoint();
  if (!timeout) futileParks.keepAway();
  if (thread.wakeups.take(Wakeups::kPermit) != 0 || isInterrupted(thread)) {
    futileParks.resume();
    return;
  }
  if (timeout && timeout->count() <= 0) return;
  setStatus(thread, timeout ? ThreadStatus::kTimedParked : ThreadStatus::kParked);
  thread.block(Wakeups::kPermit, deadlineAfter(timeout));
  futileParks.resume();
  setStatus(thread, ThreadStatus::kRunnable);
}

void unpark(Thread& thread) {
  futileParks.resumeAt(0);
  thread.wakeups.post(Wakeups::kPermit);
}

void interrupt(Thread& thread) { thread.wakeups.post(Wakeups::kPermit | Wakeups::kInterrupt); }

void sendException(Thread& sender, Handle javaThread, Handle exception) {
  if (threadOf(javaThread.get()) == &sender) raise(sender, exception.get());
  const auto isTarget = [&](const Thread& other) { return &other == threadOf(javaThread.get()); };
  const Handshake handshake(sender, isTarget);
  if (handshake.threads().empty() || !isTarget(*handshake.threads()[0])) return;
  Thread& target = *handshake.threads()[0];
  target.sentException = exception.get();
  interrupt(target);
  target.stackLimit.store(ThreadState::kPollRequested);
}

bool isInterrupted(const Thread& thread) {
  return thread.sentException != nullptr ||
         (thread.javaThread != nullptr &&
          volatileField(library::threadInterrupted, thread.javaThread).load());
}

void throwIfInterrupted(Thread& thread, const char* message) {
  throwIfSent(thread);
  if (!isInterrupted(thread)) return;
  volatileField(library::threadInterrupted, thread.javaThread).store(false);
  if (message == nullptr) raise(thread, library::interruptedException);
  raise(thread, library::interruptedException, message);
}

void setStatus(Thread& thread, ThreadStatus status) {
  thread.activity.enter(status);
  if (thread.javaThread != nullptr)
    library::threadStatus.set(thread.javaThread, static_cast<int32_t>(status));
}

}  // namespace breve
