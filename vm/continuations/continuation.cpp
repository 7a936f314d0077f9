#include "vm/continuations/continuation.h"

#include <utility>

#include "vm/concurrency/blocking.h"
#include "vm/continuations/frozen_stack.h"
#include "vm/continuations/unmounted_monitors.h"
#include "vm/execution/engine.h"
#include "vm/execution/upcalls.h"
#include "vm/interpreter/interpreter.h"
#include "vm/model/thread_events.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

using library::PinReason;

// An interpreted frame that is entering a monitor goes on once it has that. Monitorenter needs an
// operand, so at a method's first instruction it is the method's own monitor.
const SuspensionPoint& pointAfterEnteringMonitor(const InterpreterFrame& frame) {
  return suspensionPointAt(*frame.method, frame.bci() == 0 ? 0 : frame.bci() + 1, false);
}

bool entersContinuation(const Frame& frame) {
  const Method& method = *frame.method;
  return method.flags.isNative() && method.holder == library::continuation.ifLoaded() &&
         method.name() == library::kContinuationEntry;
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
  // The library announces only the mounts that end a yield of its own.
  const bool awaitsMonitor = isWanted<MountChanged>() && awaitedMonitor(chunk()) != nullptr;
  const Acquisition acquisition = acquireAwaitedMonitor(thread_, chunk());
  if (acquisition == Acquisition::kBlocked) return;
  restoreLocks(thread_, chunk());
  if (awaitsMonitor) announce(thread_, MountChanged{MountChanged::Step::kMounted});
  if (acquisition == Acquisition::kWaitCutShort)
    guarded(thread_, [&] { throwIfInterrupted(thread_); });
  Slot result;  // of the native method that suspended, for which zero is success
  while (const SuspensionPoint* point = newestFrozenFrame(chunk())) {
    result = point->isCompiled() ? engine->resumeFrame(thread_, *point, chunk(), result)
                                 : resumeInterpreted(*point, result);
  }
}

Slot RunningContinuation::resumeInterpreted(const SuspensionPoint& point, Slot result) {
  std::vector<Slot>& slots = image_.slots;
  slots.assign(point.slotCount, {});
  popFrozenFrame(chunk(), slots.data());
  const auto header = slots.begin() + point.method->body->maxLocals;
  *header = header[kLockedSlot];
  slots.erase(header + 1, header + kFirstOperandSlot);
  image_.method = point.method;
  image_.bci = point.bci;
  image_.awaitsResult = point.awaitsResult;
  return finishFrames(thread_, pushImages(thread_, {&image_, 1}, result));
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

bool RunningContinuation::gatherFrames(bool entersMonitor, FrameBatch& batch) const {
  ExitFrame* exit = thread_.compiledExit;
  Standing standing = entersMonitor ? Standing::kEntersMonitor : Standing::kInNativeMethod;
  for (const InterpreterFrame* frame = thread_.topFrame;; frame = frame->caller) {
    while (exit != nullptr && exit != compiledExit_) {
      if (!engine->gatherFrames(exit, std::exchange(standing, Standing::kInCall), batch))
        return false;
    }
    if (frame == topFrame_) return true;
    if (standing != Standing::kInNativeMethod) {
      if (frame->method->flags.isNative()) return false;
      batch.add(standing == Standing::kEntersMonitor
                    ? pointAfterEnteringMonitor(*frame)
                    : suspensionPointAt(*frame->method, frame->bci(), /*awaitsResult=*/true),
                frame->locals);
    }
    standing = Standing::kInCall;
    exit = frame->compiledCallers;
  }
}

Object* RunningContinuation::freeze(bool entersMonitor) {
  if (chunk() == nullptr) {
    library::continuationChunk.set(continuation_, library::stackChunk.allocate(thread_));
  }
  const Rooted locks(thread_, packLocks(thread_, lockCount_));
  FrameBatch batch;
  if (!gatherFrames(entersMonitor, batch)) return nullptr;
  batch.pushOnto(thread_, Rooted(thread_, chunk()));
  if (locks) library::chunkLocks.set(chunk(), locks.get());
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
    if (running == nullptr || !entersContinuation(frame)) return visit(frame);
    const RunningContinuation& left = *std::exchange(running, running->outer());
    return visitFrozenFrames(left.chunk(), visit, detail) && !left.isVirtualThread() &&
           library::continuationScope.get(left.object()) != scope;
  };
  forEachFrameOnStack(thread, splice, detail);
}

const RunningContinuation* virtualContinuationOn(const ThreadState& thread) {
  const RunningContinuation* running = thread.continuation;
  while (running != nullptr && !running->isVirtualThread()) running = running->outer();
  return running;
}

void forEachCarrierFrame(const ThreadState& thread, FrameVisitor visit, FrameDetail detail) {
  const RunningContinuation* mounted = virtualContinuationOn(thread);
  if (mounted == nullptr) {
    forEachFrame(thread, visit, detail);
    return;
  }
  const RunningContinuation* running = thread.continuation;
  forEachFrameOnStack(
      thread,
      [&](const Frame& frame) {
        if (running == mounted->outer()) return visit(frame);
        if (entersContinuation(frame)) running = running->outer();
        return true;
      },
      detail);
}

}  // namespace breve
