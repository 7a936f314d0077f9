// jdk.internal.misc.ScopedMemoryAccess: closing memory that other threads may be using.
#include <algorithm>
#include <chrono>
#include <span>
#include <unordered_set>

#include "runtime/binding/builtin.h"
#include "vm/execution/engine.h"
#include "vm/execution/frames.h"
#include "vm/methods/method_body.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime {
namespace {

// Long enough for a thread that was caught in the middle of an access to get a processor.
constexpr std::chrono::microseconds kScopeRetryDelay(100);

// A @Scoped method keeps its session in a local until the access is over. A number that only looks
// like it costs a short wait.
bool isAccessing(const Thread& thread, Object* session) {
  bool found = false;
  const auto look = [&](const Frame& frame) {
    if (frame.method->hints.has(Hint::kScoped)) {
      const std::span locals(frame.locals, frame.method->body->maxLocals);
      found = std::ranges::count(locals, Slot::of(session).bits, &Slot::bits) != 0;
    }
    return !found;
  };
  forEachFrame(thread, look, FrameDetail::kSlots);
  return found;
}

// The scope already refuses new accesses. One that began earlier is over once its thread has been
// seen outside every access to it, and then the memory can be freed.
bool closeScope(Thread& thread, Handle /*self*/, Handle session, Handle /*error*/) {
  std::unordered_set<const Thread*> cleared;
  for (;;) {
    bool anyInside = false;
    StoppedWorld(thread).forEachThread([&](Thread& other) {
      if (&other == &thread || cleared.contains(&other)) return;
      if (engine != nullptr) engine->forgetLoadsFrom(other, session.get());
      if (isAccessing(other, session.get())) {
        anyInside = true;
      } else {
        cleared.insert(&other);
      }
    });
    if (!anyInside) return true;
    thread.block(0, deadlineAfter(kScopeRetryDelay));
  }
}

const Builtins scopedAccessBuiltins{
    "jdk/internal/misc/ScopedMemoryAccess",
    {noOperation("registerNatives"), builtin<closeScope>("closeScope0")}};

}  // namespace
}  // namespace breve::runtime
