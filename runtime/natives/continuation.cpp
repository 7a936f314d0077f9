// jdk.internal.vm.Continuation
#include "vm/continuations/continuation.h"

#include "runtime/binding/builtin.h"

namespace breve::runtime {
namespace {

using library::PinReason;

void enter(Thread& thread, Handle continuation, bool resumes, bool isVirtualThread) {
  RunningContinuation(thread, continuation, isVirtualThread).run(resumes);
}

// Returns only if the continuation is pinned.
int32_t yield(Thread& thread) {
  RunningContinuation& running = *thread.continuation;
  const PinReason reason = running.pinReason();
  if (reason != PinReason::kNone) return static_cast<int32_t>(reason);
  if (running.freeze(/*entersMonitor=*/false) == nullptr)
    return static_cast<int32_t>(PinReason::kNative);
  running.suspend(RunningContinuation::Then::kReturn);
}

int32_t pinReason(Thread& thread, Handle scope) {
  return thread.continuation == nullptr
             ? 0
             : static_cast<int32_t>(thread.continuation->pinReason(scope.get()));
}

void pin(Thread& thread) {
  if (thread.continuation != nullptr) thread.continuation->enterCriticalSection();
}

void unpin(Thread& thread) {
  if (thread.continuation != nullptr) thread.continuation->leaveCriticalSection();
}

const Builtins continuationBuiltins{
    "jdk/internal/vm/Continuation",
    {noOperation("registerNatives"), builtin<enter>(library::kContinuationEntry),
     builtin<yield>("doYield"), builtin<pinReason>("isPinned0"), builtin<pin>("pin"),
     builtin<unpin>("unpin")}};

}  // namespace
}  // namespace breve::runtime
