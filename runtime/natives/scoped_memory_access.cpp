// jdk.internal.misc.ScopedMemoryAccess: closing memory that other threads may be using.
#include <chrono>
#include <unordered_set>

#include "runtime/binding/builtin.h"
#include "vm/execution/frames.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime {
namespace {

// Long enough for a thread that was caught in the middle of an access to get a processor.
constexpr std::chrono::microseconds kScopeRetryDelay(100);

bool isInScopedAccess(const Thread& thread) {
  bool found = false;
  forEachFrame(thread, [&](const Frame& frame) {
    found = frame.method->hints.has(Hint::kScoped);
    return !found;
  });
  return found;
}

// The scope already refuses new accesses. One that began earlier is over once its thread has been
// seen outside every @Scoped method, and then the memory can be freed.
bool closeScope(Thread& thread, Handle /*self*/, Handle /*scope*/, Handle /*error*/) {
  std::unordered_set<const Thread*> cleared;
  for (;;) {
    bool anyInside = false;
    StoppedWorld(thread).forEachThread([&](Thread& other) {
      if (&other == &thread || cleared.contains(&other)) return;
      if (isInScopedAccess(other)) {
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
