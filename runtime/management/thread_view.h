// One java.lang.Thread's share of what is running: a carrier and the virtual thread on it divide a
// stack and a lock stack between them, and an unmounted one has neither. The world is stopped.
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
  // What it is blocked on or waits on, or null. That may be among the locks, but is not held.
  Object* awaitedMonitor() const;
  // Oldest first, and once for each entry.
  std::vector<Object*> locks() const;
  void forEachFrame(FrameVisitor visit) const;

 private:
  ThreadView(Thread* thread, Object* javaThread) : thread_(thread), javaThread_(javaThread) {}

  // Whether what the system thread is doing is this thread's doing.
  bool isOnTop() const;
  Object* chunk() const;

  Thread* thread_;
  Object* javaThread_;
};

}  // namespace breve::runtime
