#include "vm/continuations/unmounted_monitors.h"

#include <memory>

#include "vm/base/mutex.h"
#include "vm/base/no_safepoint.h"
#include "vm/continuations/continuation.h"
#include "vm/library/exceptions.h"
#include "vm/threads/volatile_field.h"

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

// The threads to unblock, linked through a field of theirs.
constinit Mutex<LockRank::kThreadsToUnblock> unblockMutex;
constinit std::atomic<uint32_t> anyToUnblock = 0;
constinit Handle firstToUnblock;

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

// If the thread is still unmounting, the library sees the flag and changes the state itself.
void markNotified(Object* virtualThread) {
  const NoSafepoint noSafepoint;
  volatileField(library::virtualIsNotified, virtualThread).store(true);
  for (const VirtualState waiting : {VirtualState::kWait, VirtualState::kTimedWait}) {
    auto expected = static_cast<int32_t>(waiting);
    volatileField(library::virtualState, virtualThread)
        .compare_exchange_strong(expected, static_cast<int32_t>(VirtualState::kBlocked));
  }
}

void unblockLater(Object* virtualThread) {
  const NoSafepoint noSafepoint;
  if (volatileField(library::virtualIsToUnblock, virtualThread).exchange(true)) return;
  const std::scoped_lock lock(unblockMutex);
  library::virtualNextToUnblock.set(virtualThread, firstToUnblock.get());
  freeGlobalRoot(std::exchange(firstToUnblock, newGlobalRoot(virtualThread)));
  if (anyToUnblock.exchange(1) == 0) futexWakeAll(anyToUnblock);
}

Object* takeThreadsToUnblock(Thread& thread) {
  {
    const SafeRegion safe(thread);
    while (anyToUnblock.load() == 0) futexWait(anyToUnblock, 0);
  }
  const std::scoped_lock lock(unblockMutex);
  anyToUnblock.store(0);
  Object* first = firstToUnblock.get();
  freeGlobalRoot(std::exchange(firstToUnblock, {}));
  return first;
}

}  // namespace breve
