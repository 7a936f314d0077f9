// One java.lang.Thread's share of what is running: a carrier and the virtual thread on it divide a
// stack and a lock stack between them, and an unmounted one has neither. The thread is the caller,
// or is stopped.
#pragma once

#include <optional>
#include <vector>

#include "vm/execution/frames.h"
#include "vm/threads/thread.h"

namespace breve::runtime {

class ThreadView {
 public:
  static ThreadView ofPlatformThread(Thread& thread);
  // Nothing unless the thread is running a virtual one.
  static std::optional<ThreadView> ofMounted(Thread& carrier);
  static ThreadView ofUnmounted(Object* virtualThread);

  Object* javaThread() const { return javaThread_; }
  bool isVirtual() const { return thread_ == nullptr || javaThread_ != thread_->javaThread; }
  // Null for an unmounted thread.
  const Thread* systemThread() const { return thread_; }
  // Its `monitor` is left out: see awaitedMonitor.
  ThreadActivity activity() const;
  // The monitor that the thread is blocked on or waits on, or null. locks() may list it, but it is
  // not held.
  Object* awaitedMonitor() const;
  // The locked objects, oldest first. A monitor is listed once for each time that it was entered.
  std::vector<Object*> locks() const;
  void forEachFrame(FrameVisitor visit, FrameDetail detail = FrameDetail::kPlace) const;

 private:
  ThreadView(Thread* thread, Object* javaThread) : thread_(thread), javaThread_(javaThread) {}

  // Whether this thread is the one that the OS thread now runs. A carrier is not, while a virtual
  // thread is mounted on it.
  bool isOnTop() const;
  Object* chunk() const;
  void assertStill() const;

  Thread* thread_;
  Object* javaThread_;
};

}  // namespace breve::runtime
