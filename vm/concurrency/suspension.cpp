#include "vm/concurrency/suspension.h"

#include <algorithm>
#include <thread>

#include "vm/concurrency/stack_check.h"
#include "vm/concurrency/thread_life.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

using namespace std::chrono_literals;

// A thread may defer its suspension for as long as it waits for another, which may be suspended.
constexpr int kMostAttempts = 2000;
constexpr auto kTimeBetweenAttempts = 100us;

void repeatUntil(Thread& caller, FunctionRef<bool()> attempt) {
  for (int attempts = 1; !attempt() && attempts < kMostAttempts; ++attempts) {
    const SafeRegion waiting(caller);
    std::this_thread::sleep_for(kTimeBetweenAttempts);
  }
}

bool putsOffSuspension(const Thread& thread) {
  return (thread.isSuspended || thread.isMountedSuspended) &&
         (thread.suspensionDeferrals != 0 || thread.isChangingMounts);
}

}  // namespace

void changeSuspensions(Thread& caller, FunctionRef<bool(const Thread&)> isChosen,
                       FunctionRef<void(Thread&)> change) {
  const DeferredSuspension deferred(caller);
  bool isFirst = true;
  repeatUntil(caller, [&] {
    const Handshake handshake(caller, isChosen);
    for (Thread* thread : handshake.threads()) {
      if (!isFirst || !isChosen(*thread)) continue;
      change(*thread);
      thread->wakeups.post(Wakeups::kResumed);
    }
    isFirst = false;
    return std::ranges::none_of(handshake.threads(), [&](const Thread* thread) {
      return thread != &caller && putsOffSuspension(*thread);
    });
  });
}

void setSuspended(Thread& caller, Handle javaThread, bool suspended) {
  changeSuspensions(
      caller, [&](const Thread& other) { return &other == threadOf(javaThread.get()); },
      [&](Thread& target) { target.isSuspended = suspended; });
  checkStack(caller);
}

HeldThread::HeldThread(Thread& holder, FunctionRef<bool(const Thread&)> isChosen)
    : holder_(holder), deferred_(holder) {
  if (isChosen(holder)) {
    held_ = &holder;
    return;
  }
  repeatUntil(holder, [&] {
    const Handshake handshake(holder, isChosen);
    if (handshake.threads().empty()) return true;
    Thread& chosen = *handshake.threads()[0];
    if (!isChosen(chosen) || chosen.suspensionDeferrals != 0) return false;
    ++chosen.holds;
    held_ = &chosen;
    return true;
  });
}

HeldThread::~HeldThread() {
  if (held_ == nullptr || held_ == &holder_) return;
  held_->frames = Thread::Frames::kChanging;
  --held_->holds;
  held_->wakeups.post(Wakeups::kResumed);
}

}  // namespace breve
