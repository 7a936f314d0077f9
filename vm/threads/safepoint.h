// Stopping the world or some of its threads, and locks that do not keep it from stopping.
#pragma once

#include "vm/base/function_ref.h"
#include "vm/base/mutex.h"
#include "vm/threads/thread.h"

namespace breve {

// While a StoppedWorld exists, every other thread is in a SafeRegion. Making one is a safepoint.
// The requester must reach no other safepoint meanwhile, so it cannot allocate.
class StoppedWorld {
 public:
  explicit StoppedWorld(Thread& requester);
  StoppedWorld(const StoppedWorld&) = delete;
  StoppedWorld& operator=(const StoppedWorld&) = delete;
  ~StoppedWorld();

  // Visits the requester too.
  void forEachThread(FunctionRef<void(Thread&)> visit) const;

  // How long the other threads took to stop. Only the first call says so, and later ones zero.
  std::chrono::nanoseconds takeTimeToStop() const { return std::exchange(timeToStop_, {}); }

  // Goes up with each stop. A running thread that sees it go up knows that every other has since
  // been at a safepoint, and so has let go of what it was reading without a lock.
  static uint64_t count() { return count_; }

  // For the end of the VM: no other thread runs again. The requester goes on, and may allocate.
  static void stopForGood(Thread& requester);
  // The thread that has called stopForGood, or null.
  static const Thread* lastRunningThread();

 private:
  // Returns the head of the list of threads.
  static Thread* stopOthers(Thread& requester, std::chrono::nanoseconds& timeToStop);

  static inline constinit uint64_t count_ = 0;

  mutable std::chrono::nanoseconds timeToStop_{};
  Thread* newest_;
  [[no_unique_address]] HeldRank<LockRank::kStoppedWorld> rank_;
};

// While a Handshake exists, the threads that it has chosen are in SafeRegions and the others run
// on, though none can stop the world. The same rules hold for its requester as for a
// StoppedWorld's.
class Handshake {
 public:
  // `isChosen` looks at threads that are running.
  Handshake(Thread& requester, FunctionRef<bool(const Thread&)> isChosen);
  Handshake(const Handshake&) = delete;
  Handshake& operator=(const Handshake&) = delete;
  ~Handshake();

  // One may have ended since it was chosen, and then has no java.lang.Thread.
  std::span<Thread* const> threads() const { return threads_; }

 private:
  static std::vector<Thread*> stop(Thread& requester, FunctionRef<bool(const Thread&)> isChosen);

  std::vector<Thread*> threads_;
  [[no_unique_address]] HeldRank<LockRank::kStoppedWorld> rank_;
};

// Holds a mutex whose owner may reach safepoints. Taking it is a safepoint too: a thread waits for
// it in a SafeRegion, so that the owner can stop the world.
template <LockRank kRank>
class SafepointLock {
  static_assert(mayBeHeldAtSafepoint(kRank), "this rank needs a standard lock");

 public:
  SafepointLock(Thread& thread, Mutex<kRank>& mutex) : deferred_(thread), mutex_(mutex) {
    thread.assertMayReachSafepoint();
    noteLocking(kRank);
    if (mutex_.native_.try_lock()) return;
    const SafeRegion safe(thread);
    mutex_.native_.lock();
  }
  SafepointLock(const SafepointLock&) = delete;
  SafepointLock& operator=(const SafepointLock&) = delete;
  ~SafepointLock() { mutex_.unlock(); }

 private:
  DeferredSuspension deferred_;
  Mutex<kRank>& mutex_;
};

}  // namespace breve
