#include "vm/continuations/continuation.h"

#include <algorithm>

#include "vm/continuations/frozen_stack.h"
#include "vm/continuations/unmounted_monitors.h"
#include "vm/interpreter/interpreter.h"
#include "vm/library/core_names.h"
#include "vm/library/exceptions.h"
#include "vm/threads/monitor.h"

namespace breve {
namespace {

using library::PinReason;

// Monitorenter needs an operand, so it is never a method's first instruction.
Suspension monitorSuspension(const Frame& frame) {
  return frame.bci == 0 ? Suspension::kAtMethodEntry : Suspension::kInMonitorEnter;
}

bool gatherFrames(const Thread& thread, const Method* entry, bool entersMonitor,
                  FrameBatch& batch) {
  batch.clear();
  bool isNewest = true;
  bool isComplete = false;
  forEachFrameOnStack(thread, [&](const Frame& frame) {
    const bool wasNewest = std::exchange(isNewest, false);
    if (frame.method->flags.isNative()) {
      isComplete = frame.method == entry;
      return wasNewest && !entersMonitor;
    }
    if (frame.operands == nullptr) return false;
    batch.add(frame, wasNewest ? monitorSuspension(frame) : Suspension::kInCall);
    return true;
  });
  return isComplete;
}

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
  restoreLocks();
  if (acquisition == Acquisition::kWaitCutShort)
    guarded(thread_, [&] { thread_.throwIfInterrupted(); });
  Slot result;  // of the native method that suspended, for which zero is success
  while (popFrozenFrame(chunk(), image_)) result = resumeFrames(thread_, {&image_, 1}, result);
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

// Each entry of the lock stack takes two elements: the object, and the same if it is reentered.
Array* RunningContinuation::copyLocks() {
  const size_t count = thread_.heldLocks().size() - lockCount_;
  if (count == 0) return nullptr;
  Array* locks = library::object.newArray(thread_, static_cast<int32_t>(2 * count));
  size_t next = 0;
  for (const uintptr_t entry : thread_.heldLocks().last(count)) {
    locks->put(next++, lockedObject(entry));
    locks->put(next++, (entry & ThreadState::kReentered) != 0 ? lockedObject(entry) : nullptr);
  }
  return locks;
}

void RunningContinuation::restoreLocks() {
  auto* locks = static_cast<Array*>(library::chunkLocks.get(chunk()));
  if (locks == nullptr) return;
  library::chunkLocks.set(chunk(), nullptr);
  for (int32_t i = 0; i < locks->length; i += 2) {
    if (thread_.lockTop == thread_.lockEnd) thread_.growLockStack();
    *thread_.lockTop++ = reinterpret_cast<uintptr_t>(locks->at(i)) |
                         (locks->at(i + 1) != nullptr ? ThreadState::kReentered : 0);
  }
}

Object* RunningContinuation::freeze(bool entersMonitor) {
  static thread_local FrameBatch batch;
  if (chunk() == nullptr) {
    library::continuationChunk.set(continuation_, library::stackChunk.allocate(thread_));
  }
  const Rooted locks(thread_, copyLocks());
  for (;;) {
    if (!gatherFrames(thread_, entry_, entersMonitor, batch)) return nullptr;
    if (batch.suits(chunk())) break;
    batch.resize(thread_, Rooted(thread_, chunk()));
  }
  batch.pushOnto(chunk());
  library::chunkLocks.set(chunk(), locks.get());
  return chunk();
}

void RunningContinuation::suspend(Then then) {
  thread_.topFrame = topFrame_;
  thread_.compiledExit = compiledExit_;
  thread_.rooted = rooted_;
  thread_.lockTop = thread_.heldLocks().data() + lockCount_;
  _longjmp(return_, static_cast<int>(then));
}

void forEachFrameWithFrozen(const ThreadState& thread, FrameVisitor visit, Object* scope) {
  const RunningContinuation* running = thread.continuation;
  forEachFrameOnStack(thread, [&](const Frame& frame) {
    if (running == nullptr || frame.method != running->entry()) return visit(frame);
    const RunningContinuation& left = *std::exchange(running, running->outer());
    return visitFrozenFrames(left.chunk(), visit) && !left.isVirtualThread() &&
           library::continuationScope.get(left.object()) != scope;
  });
}

void forEachCarrierFrame(const ThreadState& thread, FrameVisitor visit) {
  size_t depth = 0;
  size_t entriesToPass = 0;
  for (const auto* running = thread.continuation; running != nullptr; running = running->outer()) {
    ++depth;
    if (running->isVirtualThread()) entriesToPass = depth;
  }
  if (entriesToPass == 0) {
    forEachFrame(thread, visit);
    return;
  }
  forEachFrameOnStack(thread, [&](const Frame& frame) {
    if (entriesToPass == 0) return visit(frame);
    if (frame.method == thread.continuation->entry()) --entriesToPass;
    return true;
  });
}

}  // namespace breve
