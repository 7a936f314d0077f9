#include "vm/continuations/unmounted_monitors.h"

#include <memory>

#include "vm/base/no_safepoint.h"
#include "vm/concurrency/upcalls.h"
#include "vm/continuations/continuation.h"
#include "vm/heap/global_roots.h"
#include "vm/library/volatile_field.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

using library::VirtualState;

// Owned by the chunk of a suspended continuation.
class UnmountedContender : public Contender {
 public:
  UnmountedContender(Object* monitor, Object* thread, bool waits) : waits(waits) {
    object = newGlobalRoot(monitor);
    virtualThread = newGlobalRoot(thread);
  }
  UnmountedContender(const UnmountedContender&) = delete;
  UnmountedContender& operator=(const UnmountedContender&) = delete;
  ~UnmountedContender() {
    freeGlobalRoot(object);
    freeGlobalRoot(virtualThread);
  }

  bool waits;
};

UnmountedContender* contenderOf(Object* chunk) {
  return reinterpret_cast<UnmountedContender*>(library::chunkContender.get(chunk));
}

void setState(Object* virtualThread, VirtualState state) {
  volatileField(library::virtualState, virtualThread).store(static_cast<int32_t>(state));
}

// Null if the thread must keep its carrier, as it does when memory or stack is short.
Contender* freezeForMonitor(Thread& thread, Handle object, bool waits) {
  if (thread.continuation == nullptr || !thread.continuation->canAwaitMonitorUnmounted())
    return nullptr;
  Contender* frozen = guarded(thread, [&]() -> Contender* {
    auto contender =
        std::make_unique<UnmountedContender>(object.get(), thread.currentThread, waits);
    Object* chunk = thread.continuation->freeze(/*entersMonitor=*/!waits);
    if (chunk == nullptr) return nullptr;
    library::chunkContender.set(chunk, reinterpret_cast<int64_t>(contender.get()));
    return contender.release();
  });
  takeException(thread);
  return frozen;
}

}  // namespace

void tryBlockUnmounted(Thread& thread, Handle object) {
  if (freezeForMonitor(thread, object, /*waits=*/false) == nullptr) return;
  thread.continuation->suspend(RunningContinuation::Then::kResume);
}

void tryWaitUnmounted(Thread& thread, Handle object, Timeout timeout) {
  Contender* contender = freezeForMonitor(thread, object, /*waits=*/true);
  if (contender == nullptr) return;
  Object* self = thread.currentThread;
  volatileField(library::virtualIsNotified, self).store(false);
  if (timeout) library::virtualTimeout.set(self, *timeout / std::chrono::milliseconds(1));
  setState(self, timeout ? VirtualState::kTimedWaiting : VirtualState::kWaiting);
  joinWaiters(thread, *contender);
  unlockMonitor(thread, object.get());
  thread.continuation->suspend(RunningContinuation::Then::kReturn);
}

Acquisition acquireAwaitedMonitor(Thread& thread, Object* chunk) {
  const NoSafepoint noSafepoint;
  UnmountedContender* contender = contenderOf(chunk);
  if (contender == nullptr) return Acquisition::kDone;
  // The library also resumes a thread for a timeout, an interrupt or a wakeup that came late.
  if (leaveWaiters(thread, *contender) == Contender::Place::kEntering ||
      !lockOrJoinEntrants(thread, *contender, /*isHeir=*/true)) {
    setState(thread.currentThread, VirtualState::kBlocking);
    return Acquisition::kBlocked;
  }
  library::chunkContender.set(chunk, 0);
  const std::unique_ptr<UnmountedContender> done(contender);
  return done->waits && !done->isNotified ? Acquisition::kWaitCutShort : Acquisition::kDone;
}

Object* awaitedMonitor(Object* chunk) {
  const Contender* contender = contenderOf(chunk);
  return contender == nullptr ? nullptr : contender->object.get();
}

}  // namespace breve
