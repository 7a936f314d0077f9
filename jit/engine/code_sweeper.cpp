#include "jit/engine/code_sweeper.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <system_error>
#include <thread>
#include <unordered_set>

#include "jit/deopt/compiled_frames.h"
#include "jit/deopt/dependencies.h"
#include "jit/engine/compilation.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/loader.h"
#include "vm/heap/heap.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/thread.h"

namespace breve::jit {
namespace {

using std::chrono::nanoseconds;

// Spaces the uses of one remedy, so that a program whose hot code does not fit spends only a small
// part of its time on them.
class Pace {
 public:
  nanoseconds nextUse(nanoseconds laterCost = {}) const { return next_ + laterCost * kWaitPerCost; }

  // `remedy` returns whether it has made room.
  void use(FunctionRef<bool()> remedy) {
    const nanoseconds start = uptime();
    const int waitPerCost = remedy() ? kWaitPerCost : kWaitPerVainCost;
    const nanoseconds end = uptime();
    next_ = end + (end - start) * waitPerCost;
  }

 private:
  static constexpr int kWaitPerCost = 10;
  static constexpr int kWaitPerVainCost = 100;

  nanoseconds next_{};
};

constinit std::atomic<bool> isSweeping = false;
constinit std::atomic<nanoseconds::rep> recompilationTime = 0;  // since the last eviction
// Only the thread that sweeps uses these.
constinit Pace collections;
constinit Pace evictions;

// With less free, the next sweep would be due too soon.
bool hasRoom(size_t codeSize) {
  constexpr size_t kCapacityPerFreeByte = 3;
  const CodeCacheUsage usage = codeCacheUsage();
  return usage.capacity - usage.used >= usage.capacity / kCapacityPerFreeByte && codeFits(codeSize);
}

// Optimized code falls back on its method's template code, so that stays as long as there is any,
// or some is being made.
bool isEvictable(const Method& method) {
  const CompiledMethod* code = currentCode(method);
  if (code == nullptr || code->notes != nullptr || optimizedCode(method) != nullptr) return false;
  for (; code != nullptr; code = code->replaced) {
    if (code->mayBeFrozen()) return false;
  }
  const Profile* profile = method.body->profile.acquire();
  return profile == nullptr || profile->optimizationsUnderWay == 0;
}

void evictTemplateCode(const StoppedWorld& world) {
  std::unordered_set<const Method*> running;
  world.forEachThread([&](const Thread& thread) {
    forEachFrameOnStack(thread, [&](const Frame& frame) {
      if (frame.tier == Tier::kTemplate) running.insert(frame.method);
      return true;
    });
  });
  forEachMethodOfAnyVersion([&](Method& method) {
    if (isEvictable(method) && !running.contains(&method)) evictCode(method);
  });
}

bool evict(Thread& thread, size_t codeSize) {
  const StoppedWorld world(thread);
  recompilationTime = 0;
  for (const IdleCode which : {IdleCode::kRetired, IdleCode::kAll}) {
    freeIdleCode(world, which);
    evictTemplateCode(world);
    if (hasRoom(codeSize)) return true;
  }
  return false;
}

nanoseconds nextEviction() { return evictions.nextUse(nanoseconds(recompilationTime)); }

void sweep(Thread& thread, size_t codeSize) {
  if (uptime() >= collections.nextUse()) {
    collections.use([&] {
      collectConcurrently(thread, "Code Cache Full");
      return hasRoom(codeSize);
    });
  }
  if (uptime() >= nextEviction() && !hasRoom(codeSize))
    evictions.use([&] { return evict(thread, codeSize); });
}

void runSweeper(size_t codeSize) {
  pthread_setname_np(pthread_self(), "Breve sweeper");
  std::this_thread::sleep_for(std::min(collections.nextUse(), nextEviction()) - uptime());
  try {
    Thread& thread = Thread::attach();
    guarded(thread, [&] { sweep(thread, codeSize); });
    thread.detach();
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the next refusal asks again
  }
  isSweeping = false;
}

}  // namespace

void askForRoom(size_t codeSize) {
  const NoSafepoint noSafepoint;
  if (isSweeping.exchange(true)) return;
  try {
    std::thread(runSweeper, codeSize).detach();
  } catch (const std::system_error&) {
    isSweeping = false;  // the next refusal asks again
  }
}

bool isAwaitingRoom() { return isSweeping; }

void noteRecompilation(nanoseconds duration) { recompilationTime += duration.count(); }

}  // namespace breve::jit
