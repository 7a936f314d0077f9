// jdk.internal.vm.Continuation, on which virtual threads run.
//
// Suspending one copies its frames and monitors into the heap (see frozen_stack.h), and then jumps
// back to where it was entered, discarding the machine stack between. That is sound only if the
// C++ there belongs to the interpreter or to compiled code's glue, which own nothing. All other
// C++ that calls Java is Pinned.
//
// Resuming finishes the frozen frames one at a time, each in its own tier and when its callee has
// returned. So a switch costs what has run since the last one, however deep the stack is.
#pragma once

#include <csetjmp>

#include "vm/continuations/frozen_stack.h"
#include "vm/execution/frame_image.h"
#include "vm/execution/frames.h"
#include "vm/library/continuation_names.h"

namespace breve {

// Lies on the machine stack of the native method that enters the continuation.
class RunningContinuation {
 public:
  RunningContinuation(Thread& thread, Handle continuation, bool isVirtualThread);
  RunningContinuation(const RunningContinuation&) = delete;
  RunningContinuation& operator=(const RunningContinuation&) = delete;
  ~RunningContinuation();

  // Returns when it has ended or is suspended. Throws what it throws.
  void run(bool resumes);

  // kNone if it and those around it, out to the one of `scope`, could be suspended. With a null
  // scope, only this one counts.
  library::PinReason pinReason(Object* scope = nullptr) const;
  void enterCriticalSection() { ++criticalSections_; }
  void leaveCriticalSection();

  // Whether the running virtual thread may leave its carrier for the sake of a monitor.
  bool canAwaitMonitorUnmounted() const;

  // Copies the frames and monitors out, and returns the chunk. `suspend` must follow, with no
  // safepoint between. The newest frame is a native method's, which is left out, unless the thread
  // `entersMonitor`. Null if that is a native method's monitor. Throws if there is no room.
  Object* freeze(bool entersMonitor);

  enum class Then : uint8_t { kReturn = 1, kResume };
  [[noreturn]] void suspend(Then then);

  Object* object() const { return continuation_.get(); }
  Object* chunk() const { return library::continuationChunk.get(continuation_); }
  const RunningContinuation* outer() const { return outer_; }
  bool isVirtualThread() const { return isVirtualThread_; }
  // The entries of the lock stack that are not its own.
  size_t locksBelow() const { return lockCount_; }

 private:
  void start();
  void resume();
  Slot resumeInterpreted(const SuspensionPoint& point, Slot result);
  // False if a native method is among them.
  bool gatherFrames(bool entersMonitor, FrameBatch& batch) const;

  Thread& thread_;
  Handle continuation_;
  bool isVirtualThread_;
  uint32_t criticalSections_ = 0;
  FrameImage image_;  // here, since the frames of `resume` may be discarded
  std::jmp_buf return_;

  // The thread as it was at the entry.
  RunningContinuation* outer_;
  InterpreterFrame* topFrame_;
  ExitFrame* compiledExit_;
  Rooted* rooted_;
  size_t lockCount_;
  uint32_t pins_;
};

// The continuation of the virtual thread that this one is running, or null.
const RunningContinuation* virtualContinuationOn(const ThreadState& thread);

// The platform thread's own frames, without those of a virtual thread that it carries.
void forEachCarrierFrame(const ThreadState& thread, FrameVisitor visit,
                         FrameDetail detail = FrameDetail::kPlace);

}  // namespace breve
