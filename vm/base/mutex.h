// The only mutex that the VM uses. Its rank (see lock_ranks.h) says when it may be taken, and
// whether it may be held across a safepoint. Without assertions it is exactly a std::mutex.
#pragma once

#include <condition_variable>
#include <mutex>

#include "vm/base/lock_ranks.h"

namespace breve {

template <LockRank kRank>
class SafepointLock;

// Take it with a standard lock, or with a SafepointLock if its rank may be held at a safepoint.
template <LockRank kRank>
class Mutex {
 public:
  void lock() {
    static_assert(!mayBeHeldAtSafepoint(kRank), "this rank needs a SafepointLock");
    noteLocking(kRank);
    native_.lock();
  }
  void unlock() {
    noteUnlocking(kRank);
    native_.unlock();
  }

  // Cannot tell two mutexes of one rank apart.
  void assertHeld() const { breve::assertHeld(kRank); }

  // Gives up the mutex, which the caller holds, for as long as it waits. A Java thread waits in a
  // SafeRegion.
  template <typename Predicate>
  void await(std::condition_variable& condition, Predicate isDone) {
    assertHeld();
    std::unique_lock adopted(native_, std::adopt_lock);
    condition.wait(adopted, isDone);
    adopted.release();
  }
  template <typename Predicate>
  void await(std::condition_variable& condition, std::chrono::steady_clock::time_point deadline,
             Predicate isDone) {
    assertHeld();
    std::unique_lock adopted(native_, std::adopt_lock);
    condition.wait_until(adopted, deadline, isDone);
    adopted.release();
  }

 private:
  friend class SafepointLock<kRank>;

  std::mutex native_;
};

static_assert(sizeof(Mutex<LockRank::kHeap>) == sizeof(std::mutex));

}  // namespace breve
