#include "vm/heap/critical_sections.h"

#include <algorithm>
#include <atomic>

#include "vm/heap/collector.h"
#include "vm/heap/heap.h"
#include "vm/threads/futex.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

// The threads that wait for a moment when nothing is pinned.
constinit std::atomic<uint32_t> bans = 0;
// Counts the threads that have left their last section during a ban.
constinit std::atomic<uint32_t> departures = 0;

class Ban {
 public:
  Ban() { ++bans; }
  Ban(const Ban&) = delete;
  Ban& operator=(const Ban&) = delete;
  ~Ban() {
    if (--bans == 0) futexWakeAll(bans);
  }
};

}  // namespace

void enterCritical(Thread& thread, Handle object) {
  thread.assertMayReachSafepoint();
  if (!collector().canMove(object.get())) return;
  for (uint32_t count = 0; thread.pinnedArrays.empty() && (count = bans) != 0;) {
    const SafeRegion blocked(thread);
    futexWait(bans, count);
  }
  thread.pinnedArrays.push_back(object.get());
}

void leaveCritical(Thread& thread, Handle object) {
  const auto pin = std::ranges::find(thread.pinnedArrays, object.get());
  if (pin == thread.pinnedArrays.end()) return;
  thread.pinnedArrays.erase(pin);
  if (!thread.pinnedArrays.empty() || bans == 0) return;
  ++departures;
  futexWakeAll(departures);
}

bool isAnythingPinned(const StoppedWorld& world) {
  bool isAny = false;
  world.forEachThread([&](const Thread& thread) { isAny |= !thread.pinnedArrays.empty(); });
  return isAny;
}

void whenNothingIsPinned(Thread& thread, FunctionRef<void(const StoppedWorld&)> body) {
  using namespace std::chrono_literals;
  thread.assertMayReachSafepoint();
  if (!thread.pinnedArrays.empty()) return;
  const Ban ban;
  for (;;) {
    const uint32_t seen = departures;
    {
      const StoppedWorld world(thread);
      if (!isAnythingPinned(world)) return body(world);
    }
    if (StoppedWorld::lastRunningThread() != nullptr) return;
    // A thread that ends inside a section tells nobody.
    const DeferredSuspension deferred(thread);
    const SafeRegion blocked(thread);
    futexWait(departures, seen, deadlineAfter(100ms));
  }
}

}  // namespace breve
