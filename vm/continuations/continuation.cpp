#include "vm/continuations/continuation.h"

#include <utility>

#include "vm/concurrency/blocking.h"
#include "vm/concurrency/monitor.h"
#include "vm/continuations/frozen_stack.h"
#include "vm/continuations/unmounted_monitors.h"
#include "vm/execution/upcalls.h"
#include "vm/interpreter/interpreter.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

using library::PinReason;

// Where a frame that is entering a monitor goes on once it has that. Monitorenter needs an operand,
// so at a method's first instruction it is the method's own monitor. The optimizer has moved on.
Frame afterEnteringMonitor(Frame frame) {
  if (frame.bci != 0 && frame.tier != Tier::kOptimizer) ++frame.bci;
  return frame;
}

bool gatherFrames(const Thread& thread, const Method* entry, bool entersMonitor,
                  FrameBatch& batch) {
  bool isNewest = true;
  bool isComplete = false;
  const auto add = [&](const Frame& frame) {
    const bool wasNewest = std::exchange(isNewest, false);
    if (frame.method->flags.isNative()) {
      isComplete = frame.method == entry;
      return wasNewest && !entersMonitor;
    }
    batch.add(wasNewest ? afterEnteringMonitor(frame) : frame, /*awaitsResult=*/!wasNewest);
    return true;
  };
  forEachFrameOnStack(thread, add, FrameDetail::kSlotsAndObjects);
  return isComplete;
}

// Gives up the monitors of removed objects that were allocated for a copy that was never made.
class LocksOfCopy {
 public:
  explicit LocksOfCopy(Thread& thread) : thread_(thread), count_(thread.heldLocks().size()) {}
  LocksOfCopy(const LocksOfCopy&) = delete;
  LocksOfCopy& operator=(const LocksOfCopy&) = delete;
  ~LocksOfCopy() {
    while (thread_.heldLocks().size() > count_) {
      static_cast<void>(releaseMonitor(thread_, lockedObject(thread_.heldLocks().back())));
    }
  }

  void keep() { count_ = SIZE_MAX; }

 private:
  Thread& thread_;
  size_t count_;
};

}  // namespace

RunningContinuation::RunningContinuation(Thread& thread, Handle continuation, bool isVirtualThread)
    : thread_(thread),
      continuation_(continuation),
      isVirtualThread_(isVirtualThread),
      outer_(thread.continuation),
      topFrame_(thread.topFrame),
      compiledExit_(thread.compiledExit),
      rooted_(thread.rooted),
      lockCount_(thread.heldLocks().size()),
      pins_(thread.pins) {
  forEachFrameOnStack(thread, [&](const Frame& frame) {
    entry_ = frame.method;
    return false;
  });
  thread.continuation = this;
}

RunningContinuation::~RunningContinuation() { thread_.continuation = outer_; }

void RunningContinuation::run(bool resumes) {
  switch (_setjmp(return_)) {
    case 0: resumes ? resume() : start(); break;
    case static_cast<int>(Then::kResume): resume(); break;
    default: break;
  }
  if (thread_.pendingException != nullptr) throw PendingException{};
}

// Not through `invoke`, which pins.
void RunningContinuation::start() {
  Method& enter = library::enterContinuation.get(thread_);
  Slot* arguments = placeForArguments(thread_, enter);
  if (arguments != nullptr) {
    arguments[0] = Slot::of(continuation_.get());
    arguments[1] = Slot::of(false);
  }
  runMethod(thread_, enter, arguments);
}

void RunningContinuation::resume() {
  const Acquisition acquisition = acquireAwaitedMonitor(thread_, chunk());
  if (acquisition == Acquisition::kBlocked) return;
  restoreLocks(thread_, chunk());
  if (acquisition == Acquisition::kWaitCutShort)
    guarded(thread_, [&] { throwIfInterrupted(thread_); });
  Slot result;  // of the native method that suspended, for which zero is success
  while (popFrozenFrame(chunk(), image_)) {
    result = finishFrames(thread_, pushImages(thread_, {&image_, 1}, result));
  }
}

PinReason RunningContinuation::pinReason(Object* scope) const {
  for (const RunningContinuation* running = this; running != nullptr; running = running->outer_) {
    const bool carriesLocks = running->isVirtualThread_ && library::release.unmountsInMonitors;
    if (running->criticalSections_ != 0) return PinReason::kCriticalSection;
    if (thread_.heldLocks().size() != running->lockCount_ && !carriesLocks)
      return PinReason::kMonitor;
    if (thread_.pins != running->pins_) return PinReason::kNative;
    if (scope == nullptr || library::continuationScope.get(running->object()) == scope) break;
  }
  return PinReason::kNone;
}

void RunningContinuation::leaveCriticalSection() {
  if (criticalSections_ == 0) raise(thread_, library::illegalStateException, "not pinned");
  --criticalSections_;
}

bool RunningContinuation::canAwaitMonitorUnmounted() const {
  return isVirtualThread_ && library::release.unmountsInMonitors && pinReason() == PinReason::kNone;
}

Object* RunningContinuation::freeze(bool entersMonitor) {
  if (chunk() == nullptr) {
    library::continuationChunk.set(continuation_, library::stackChunk.allocate(thread_));
  }
  LocksOfCopy restored(thread_);
  FrameBatch batch(thread_);
  if (!gatherFrames(thread_, entry_, entersMonitor, batch)) return nullptr;
  const Rooted locks(thread_, packLocks(thread_, lockCount_));
  batch.pushOnto(Rooted(thread_, chunk()));
  library::chunkLocks.set(chunk(), locks.get());
  restored.keep();
  return chunk();
}

void RunningContinuation::suspend(Then then) {
  thread_.topFrame = topFrame_;
  thread_.compiledExit = compiledExit_;
  thread_.rooted = rooted_;
  thread_.lockTop = thread_.heldLocks().data() + lockCount_;
  _longjmp(return_, static_cast<int>(then));
}

void forEachFrameWithFrozen(const ThreadState& thread, FrameVisitor visit, FrameDetail detail,
                            Object* scope) {
  const RunningContinuation* running = thread.continuation;
  const auto splice = [&](const Frame& frame) {
    if (running == nullptr || frame.method != running->entry()) return visit(frame);
    const RunningContinuation& left = *std::exchange(running, running->outer());
    return visitFrozenFrames(left.chunk(), visit) && !left.isVirtualThread() &&
           library::continuationScope.get(left.object()) != scope;
  };
  forEachFrameOnStack(thread, splice, detail);
}

const RunningContinuation* virtualContinuationOn(const ThreadState& thread) {
  const RunningContinuation* running = thread.continuation;
  while (running != nullptr && !running->isVirtualThread()) running = running->outer();
  return running;
}

void forEachCarrierFrame(const ThreadState& thread, FrameVisitor visit) {
  const RunningContinuation* mounted = virtualContinuationOn(thread);
  if (mounted == nullptr) {
    forEachFrame(thread, visit);
    return;
  }
  const RunningContinuation* running = thread.continuation;
  forEachFrameOnStack(thread, [&](const Frame& frame) {
    if (running == mounted->outer()) return visit(frame);
    if (frame.method == running->entry()) running = running->outer();
    return true;
  });
}

}  // namespace breve
