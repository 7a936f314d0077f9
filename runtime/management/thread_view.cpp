#include "runtime/management/thread_view.h"

#include "vm/base/lock_ranks.h"
#include "vm/concurrency/monitor.h"
#include "vm/continuations/continuation.h"
#include "vm/continuations/frozen_stack.h"
#include "vm/continuations/unmounted_monitors.h"

namespace breve::runtime {

ThreadView ThreadView::ofPlatformThread(Thread& thread) { return {&thread, thread.javaThread}; }

std::optional<ThreadView> ThreadView::ofMounted(Thread& carrier) {
  if (carrier.currentThread == carrier.javaThread || virtualContinuationOn(carrier) == nullptr) {
    return std::nullopt;
  }
  return ThreadView(&carrier, carrier.currentThread);
}

ThreadView ThreadView::ofUnmounted(Object* virtualThread) { return {nullptr, virtualThread}; }

void ThreadView::assertStill() const {
  thread_ == nullptr ? assertWorldStopped() : Thread::assertCallerOrStopped(*thread_);
}

bool ThreadView::isOnTop() const {
  return isVirtual() || virtualContinuationOn(*thread_) == nullptr;
}

Object* ThreadView::chunk() const {
  return library::continuationChunk.get(library::threadContinuation.get(javaThread_));
}

ThreadActivity ThreadView::activity() const {
  assertStill();
  if (thread_ == nullptr) return {.status = library::statusWhileUnmounted(javaThread_)};
  ThreadActivity activity = thread_->activity;
  activity.monitor = {};
  if (!isOnTop()) activity.status = ThreadStatus::kWaiting;  // for the virtual thread
  return activity;
}

Object* ThreadView::awaitedMonitor() const {
  assertStill();
  if (thread_ != nullptr) return isOnTop() ? thread_->activity.monitor.get() : nullptr;
  return chunk() == nullptr ? nullptr : breve::awaitedMonitor(chunk());
}

std::vector<Object*> ThreadView::locks() const {
  assertStill();
  if (thread_ == nullptr) return frozenLocks(chunk());
  std::span entries = thread_->heldLocks();
  if (const RunningContinuation* running = virtualContinuationOn(*thread_)) {
    entries =
        isVirtual() ? entries.subspan(running->locksBelow()) : entries.first(running->locksBelow());
  }
  std::vector<Object*> objects;
  for (const uintptr_t entry : entries) objects.push_back(lockedObject(entry));
  return objects;
}

void ThreadView::forEachFrame(FrameVisitor visit, FrameDetail detail) const {
  assertStill();
  if (thread_ == nullptr) {
    visitFrozenFrames(chunk(), visit, detail);
  } else if (isVirtual()) {
    breve::forEachFrame(*thread_, visit, detail);
  } else {
    forEachCarrierFrame(*thread_, visit, detail);
  }
}

}  // namespace breve::runtime
