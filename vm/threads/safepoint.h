// Stopping the world, and locks that do not keep it from stopping.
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

  // For the end of the VM: no other thread runs again. The requester goes on, and may allocate.
  static void stopForGood(Thread& requester);
  // The thread that has called stopForGood, or null.
  static const Thread* lastRunningThread();

 private:
  // Returns the head of the list of threads.
  static Thread* stopOthers(Thread& requester);

  Thread* newest_;
  [[no_unique_address]] HeldRank<LockRank::kStoppedWorld> rank_;
};

// Holds a mutex whose owner may reach safepoints. Taking it is a safepoint too: a thread waits for
// it in a SafeRegion, so that the owner can stop the world.
template <LockRank kRank>
class SafepointLock {
  static_assert(mayBeHeldAtSafepoint(kRank), "this rank needs a standard lock");

 public:
  SafepointLock(Thread& thread, Mutex<kRank>& mutex) : mutex_(mutex) {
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
  Mutex<kRank>& mutex_;
};

}  // namespace breve
