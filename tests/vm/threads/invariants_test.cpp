// Each checked invariant ends the process when it is broken, and says why.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <type_traits>

#include "tests/vm/threads/attached_threads.h"
#include "vm/base/arena.h"
#include "vm/base/mutex.h"
#include "vm/base/no_safepoint.h"
#include "vm/concurrency/blocking.h"
#include "vm/concurrency/monitor.h"
#include "vm/concurrency/stack_check.h"
#include "vm/execution/frames.h"
#include "vm/heap/heap.h"
#include "vm/heap/root_table.h"
#include "vm/library/calls.h"
#include "vm/model/class.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

static_assert(std::is_empty_v<NoSafepoint> && std::is_empty_v<HeldRank<LockRank::kHeap>>);

#ifdef NDEBUG

static_assert(std::is_trivially_destructible_v<NoSafepoint>);

#else

using Action = std::function<void(Thread&)>;

void expectDeath(const char* message, const Action& action) {
  GTEST_FLAG_SET(death_test_style, "fast");  // forks, which also works under qemu
  EXPECT_DEATH(action(Thread::attach()), message);
}

void allocateFromBuffer(Thread& thread) {
  alignas(Object) std::array<std::byte, 64> buffer{};
  thread.allocationTop = buffer.data();
  thread.allocationEnd = buffer.data() + buffer.size();
  Arena arena;
  Class& type = *arena.make<Class>();
  type.instanceSize = sizeof(Object);
  newInstance(thread, type);
}

void callJava(Thread& thread) {
  Arena arena;
  invoke(thread, *arena.make<Method>(), {});
}

void enterFreeMonitor(Thread& thread) {
  Object object{};
  enterMonitor(thread, Rooted(thread, &object));
}

void takeFreeSafepointLock(Thread& thread) {
  Mutex<LockRank::kAssumptions> mutex;
  const SafepointLock lock(thread, mutex);
}

struct Safepoint {
  const char* name;
  void (*reach)(Thread&);
};

void PrintTo(const Safepoint& safepoint, std::ostream* out) { *out << safepoint.name; }

class SafepointDeathTest : public testing::TestWithParam<Safepoint> {};

INSTANTIATE_TEST_SUITE_P(
    Invariants, SafepointDeathTest,
    testing::Values(Safepoint{"allocation", allocateFromBuffer}, Safepoint{"call", callJava},
                    Safepoint{"monitor", enterFreeMonitor},
                    Safepoint{"lock", takeFreeSafepointLock},
                    Safepoint{"stackCheck", [](Thread& thread) { checkStack(thread); }},
                    Safepoint{"safeRegion", [](Thread& thread) { const SafeRegion safe(thread); }},
                    Safepoint{"raise", [](Thread& thread) { raise(thread, nullptr); }},
                    Safepoint{"park",
                              [](Thread& thread) { park(thread, std::chrono::seconds(0)); }},
                    Safepoint{"stop", [](Thread& thread) { const StoppedWorld world(thread); }}),
    testing::PrintToStringParamName());

TEST_P(SafepointDeathTest, IsRefusedWithinNoSafepoint) {
  expectDeath("within the NoSafepoint at .*invariants_test.cpp", [](Thread& thread) {
    const NoSafepoint outer;
    {
      const NoSafepoint inner;
    }
    GetParam().reach(thread);
  });
}

TEST_P(SafepointDeathTest, IsRefusedUnderAMutex) {
  expectDeath("safepoint is possible while holding kHeap", [](Thread& thread) {
    Mutex<LockRank::kHeap> mutex;
    const std::lock_guard lock(mutex);
    GetParam().reach(thread);
  });
}

TEST_P(SafepointDeathTest, IsRefusedWhileTheWorldIsStopped) {
  expectDeath("safepoint is possible while holding kStoppedWorld", [](Thread& thread) {
    const StoppedWorld world(thread);
    GetParam().reach(thread);
  });
}

TEST_P(SafepointDeathTest, NeedsARunningThread) {
  expectDeath("!isInSafeRegion", [](Thread& thread) {
    const SafeRegion safe(thread);
    GetParam().reach(thread);
  });
}

TEST(Invariants, AnExceptionEndsANoSafepoint) {
  onThreads(1, [](Thread& thread, int) {
    const auto fail = [] {
      const NoSafepoint noSafepoint;
      throw std::bad_alloc();
    };
    EXPECT_THROW(fail(), std::bad_alloc);
    EXPECT_THROW(raise(thread, nullptr), PendingException);
  });
}

TEST(InvariantsDeathTest, LeavingASafeRegionIsASafepoint) {
  expectDeath("safepoint is possible while holding kHeap", [](Thread& thread) {
    Mutex<LockRank::kHeap> mutex;
    const SafeRegion safe(thread);
    mutex.lock();
  });
}

TEST(InvariantsDeathTest, OnlyAThreadInASafeRegionLeavesOne) {
  expectDeath("&& isInSafeRegion", [](Thread& thread) { thread.leaveSafeRegion(); });
}

TEST(InvariantsDeathTest, MutexesAreTakenInTheOrderOfTheirRanks) {
  expectDeath("taking kHeap .* while holding kArena", [](Thread&) {
    Mutex<LockRank::kArena> later;
    Mutex<LockRank::kHeap> earlier;
    later.lock();
    earlier.lock();
  });
}

TEST(InvariantsDeathTest, TwoMutexesOfOneRankDoNotNest) {
  expectDeath("taking kArena .* while holding kArena", [](Thread&) {
    std::array<Mutex<LockRank::kArena>, 2> mutexes;
    for (auto& mutex : mutexes) mutex.lock();
  });
}

TEST(InvariantsDeathTest, SafepointLocksAreOrderedToo) {
  expectDeath("taking kReportWriting .* while holding kAssumptions", [](Thread& thread) {
    Mutex<LockRank::kAssumptions> later;
    Mutex<LockRank::kReportWriting> earlier;
    const SafepointLock first(thread, later);
    const SafepointLock second(thread, earlier);
  });
}

TEST(Invariants, LocksMayBeReleasedInAnyOrder) {
  std::minstd_rand random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<LockRank> taken;
    for (int rank = 0; rank <= static_cast<int>(LockRank::kThreadList); ++rank) {
      if (random() % 4 == 0) noteLocking(taken.emplace_back(static_cast<LockRank>(rank)));
    }
    std::ranges::shuffle(taken, random);
    for (const LockRank rank : taken) {
      EXPECT_TRUE(isHeld(rank));
      noteUnlocking(rank);
      EXPECT_FALSE(isHeld(rank));
    }
  }
}

TEST(InvariantsDeathTest, AReleasedMutexIsNotHeld) {
  expectDeath("does not hold kHeap", [](Thread&) {
    Mutex<LockRank::kHeap> mutex;
    {
      const std::lock_guard lock(mutex);
    }
    mutex.assertHeld();
  });
}

TEST(InvariantsDeathTest, RootsAreVisitedOnlyWhileTheWorldIsStopped) {
  expectDeath("does not hold kStoppedWorld", [](Thread&) { RootTable().visitAll([](Object*) {}); });
}

TEST(InvariantsDeathTest, ARootDoesNotOutliveATemporaryOneThatWasMadeBeforeIt) {
  expectDeath("reverse order",
              [](Thread& thread) { const Rooted outliving(thread, Rooted(thread).get()); });
}

TEST(InvariantsDeathTest, TheFramesOfARunningThreadAreNotWalked) {
  expectDeath("kStoppedWorld", [](Thread&) {
    const ThreadState other;
    forEachFrame(other, [](const Frame&) { return true; });
  });
}

#endif

}  // namespace
}  // namespace breve
