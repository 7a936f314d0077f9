// Stopping the world, and locks that do not keep it from stopping.
//
// A plain std::mutex is right for a section that reaches no safepoint. One that does needs a
// SafepointLock, or a thread that waits for it would hold up the collector for ever.
#pragma once

#include <mutex>

#include "vm/base/function_ref.h"

namespace breve {

class Thread;

// While it exists, every other thread is in a SafeRegion. Making one is a safepoint.
// They do not nest, so the requester must not allocate.
class StoppedWorld {
 public:
  explicit StoppedWorld(Thread& requester);
  StoppedWorld(const StoppedWorld&) = delete;
  StoppedWorld& operator=(const StoppedWorld&) = delete;
  ~StoppedWorld();

  // The requester included.
  void forEachThread(FunctionRef<void(Thread&)> visit) const;

  // For the end of the VM: no other thread runs again. The requester goes on, and may allocate.
  static void stopForGood(Thread& requester);
  // The thread that has done so, or null.
  static const Thread* lastRunningThread();

 private:
  // Returns the head of the list of threads.
  static Thread* stopOthers(Thread& requester);

  Thread* newest_;
};

// Holds a mutex; waiting for it is a safepoint.
class SafepointLock {
 public:
  SafepointLock(Thread& thread, std::mutex& mutex);

 private:
  std::unique_lock<std::mutex> lock_;
};

}  // namespace breve
