// Safepoints, parking and monitors, on threads with no java.lang.Thread and objects outside any
// heap.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <thread>

#include "tests/vm/threads/attached_threads.h"
#include "vm/base/arena.h"
#include "vm/concurrency/monitor.h"
#include "vm/concurrency/stack_check.h"
#include "vm/heap/heap.h"
#include "vm/model/class.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

using namespace std::chrono_literals;

bool isLocked(const Object& object) { return (object.status & Object::kLocked) != 0; }

TEST(Safepoint, NoThreadRunsWhileTheWorldIsStopped) {
  int64_t progress = 0;
  onThreads(6, [&](Thread& thread, int id) {
    std::minstd_rand random(id + 1);
    for (int step = 0; step < 3000; ++step) {
      std::atomic_ref(progress).fetch_add(1);
      checkStack(thread);
      if (random() % 8 == 0) const SafeRegion safe(thread);
      if (random() % 64 != 0) continue;
      const StoppedWorld world(thread);
      const int64_t before = std::atomic_ref(progress).load();
      std::this_thread::yield();
      EXPECT_EQ(before, std::atomic_ref(progress).load());
    }
  });
  EXPECT_EQ(progress, 6 * 3000);
}

TEST(Safepoint, AHandshakeStopsOnlyTheChosenThread) {
  Thread::allowLightRegions();
  std::array<std::atomic<int64_t>, 3> progress{};
  std::atomic<const Thread*> chosen = nullptr;
  std::atomic<bool> isOver = false;
  onThreads(3, [&](Thread& thread, int id) {
    if (id == 1) chosen = &thread;
    while (id != 0 && !isOver) {
      ++progress[id];
      checkStack(thread);
      thread.enterSafeRegionLightly();
      thread.leaveSafeRegion();
    }
    while (id == 0 && (progress[1] == 0 || progress[2] == 0)) checkStack(thread);
    for (int round = 0; id == 0 && round < 50; ++round) {
      const Handshake handshake(thread, [&](const Thread& other) { return &other == chosen; });
      const int64_t stopped = progress[1];
      for (const int64_t running = progress[2]; progress[2] < running + 100;)
        std::this_thread::yield();
      EXPECT_EQ(handshake.threads().size(), 1);
      EXPECT_EQ(progress[1], stopped);
    }
    isOver = true;
  });
}

TEST(Safepoint, ALightlySafeThreadNeitherHoldsUpAStopNorRunsDuringOne) {
  Thread::allowLightRegions();
  std::atomic<int64_t> progress = 0;
  std::atomic<int> stops = 0;
  constexpr int kStops = 300;
  onThreads(3, [&](Thread& thread, int id) {
    std::minstd_rand random(id + 1);
    while (id == 0 && stops < kStops) {
      const StoppedWorld world(thread);
      const int64_t before = progress;
      std::this_thread::yield();
      EXPECT_EQ(before, progress);
      ++stops;
    }
    // These threads never poll, and sometimes stay safe until the world has stopped.
    while (stops < kStops) {
      progress.fetch_add(1, std::memory_order_relaxed);
      const int seen = stops;
      thread.enterSafeRegionLightly();
      EXPECT_TRUE(thread.isInSafeRegion());
      const bool lingers = random() % 64 == 0;
      while (lingers && stops == seen && seen < kStops) std::this_thread::yield();
      thread.leaveSafeRegion();
    }
  });
}

TEST(Safepoint, ThreadsComeAndGoBetweenStops) {
  std::atomic<bool> done = false;
  onThreads(2, [&](Thread& thread, int id) {
    if (id == 0) {
      const SafeRegion safe(thread);
      for (int round = 0; round < 50; ++round) {
        onThreads(3, [](Thread& visitor, int) { checkStack(visitor); });
      }
      done = true;
    }
    while (!done) {
      int found = 0;
      StoppedWorld(thread).forEachThread(
          [&](Thread& other) { found += &other == &thread ? 1 : 0; });
      EXPECT_EQ(found, 1);
    }
  });
}

TEST(Safepoint, WaitingForALockDoesNotHoldUpItsOwnersStop) {
  Mutex<LockRank::kAssumptions> mutex;
  int stops = 0;
  onThreads(4, [&](Thread& thread, int) {
    for (int step = 0; step < 200; ++step) {
      const SafepointLock lock(thread, mutex);
      const StoppedWorld world(thread);
      ++stops;
    }
  });
  EXPECT_EQ(stops, 4 * 200);
}

TEST(Wakeups, NoneIsLostWhileThreadsPassATurnRound) {
  constexpr int kThreads = 3;
  std::array<Wakeups, kThreads> wakeups;
  int turn = 0;
  wakeups[0].post(Wakeups::kPermit);
  onThreads(kThreads, [&](Thread&, int id) {
    for (int round = 0; round < 300; ++round) {
      wakeups[id].await(Wakeups::kPermit, std::nullopt);
      EXPECT_EQ(turn++ % kThreads, id);
      wakeups[(id + 1) % kThreads].post(Wakeups::kPermit);
    }
  });
}

TEST(Wakeups, AnEarlyOneIsKeptAndTakenOnce) {
  Wakeups wakeups;
  wakeups.post(Wakeups::kPermit | Wakeups::kInterrupt);
  wakeups.post(Wakeups::kPermit);
  EXPECT_EQ(wakeups.await(Wakeups::kPermit, deadlineAfter(fromMilliseconds(INT64_MAX))),
            Wakeups::kPermit);
  EXPECT_EQ(wakeups.await(Wakeups::kPermit, deadlineAfter(1ms)), 0U);
  EXPECT_EQ(wakeups.take(Wakeups::kInterrupt), Wakeups::kInterrupt);
}

TEST(Monitor, ExitsInAnyOrderAgreeWithCounting) {
  onThreads(1, [](Thread& thread, int) {
    std::array<Object, 5> objects{};
    std::array<int, 5> held{};
    std::minstd_rand random(1);
    for (int step = 0; step < 4000; ++step) {
      const size_t i = random() % objects.size();
      if (random() % 3 < (step < 1000 ? 2U : 1U)) {
        enterMonitor(thread, Rooted(thread, &objects[i]));
        ++held[i];
      } else {
        ASSERT_EQ(tryExitMonitor(thread, &objects[i]) || releaseMonitor(thread, &objects[i]),
                  held[i] > 0);
        held[i] = std::max(held[i] - 1, 0);
      }
      ASSERT_EQ(holdsMonitor(thread, &objects[i]), held[i] > 0);
      ASSERT_EQ(isLocked(objects[i]), held[i] > 0);
    }
    for (Object& object : objects) {
      while (releaseMonitor(thread, &object)) {
      }
    }
  });
}

TEST(Monitor, DetachingReleasesWhatIsHeld) {
  Object object{};
  onThreads(3, [&](Thread& thread, int) {
    enterMonitor(thread, Rooted(thread, &object));
    enterMonitor(thread, Rooted(thread, &object));
  });
  EXPECT_FALSE(isLocked(object));
}

TEST(Monitor, ExcludesUnderContentionAndTimedWaits) {
  std::array<Object, 2> objects{};
  std::array<int, 2> counts{};
  onThreads(8, [&](Thread& thread, int id) {
    std::minstd_rand random(id + 1);
    for (int step = 0; step < 4000; ++step) {
      const size_t i = step % 2;
      const Rooted object(thread, &objects[i]);
      const Synchronized lock(thread, &objects[i]);
      const int before = counts[i];
      if (random() % 64 == 0) std::this_thread::yield();
      counts[i] = before + 1;
      if (random() % 64 == 0) waitOnMonitor(thread, object, 20us);
      if (random() % 32 == 0) notifyMonitor(thread, &objects[i]);
      if (random() % 512 == 0) const StoppedWorld world(thread);
    }
  });
  EXPECT_EQ(counts, (std::array{16000, 16000}));
  EXPECT_FALSE(isLocked(objects[0]) || isLocked(objects[1]));
}

// As optimized code does, but for any class.
void offerBias(Thread& thread, Object& object) {
  uint32_t plain = 0;
  object.status.compare_exchange_strong(plain, thread.bias);
}

TEST(LockBias, ExcludesWhileThreadsTakeEachOthersObjects) {
  constexpr size_t kObjects = 3000;
  Arena arena;
  Class& type = *arena.make<Class>();
  std::vector<Object> objects(kObjects);
  std::vector<int> counts(kObjects);
  for (Object& object : objects) object.type = &type;
  onThreads(4, [&](Thread& thread, int id) {
    std::minstd_rand random(id + 1);
    for (size_t step = 0; step < 4 * kObjects; ++step) {
      const size_t i = (step / 4 + (id % 2 == 0 ? 0 : kObjects / 2)) % kObjects;
      const Rooted object(thread, &objects[i]);
      offerBias(thread, objects[i]);
      const Synchronized outer(thread, &objects[i]);
      const int before = counts[i];
      if (random() % 4 == 0) const Synchronized inner(thread, &objects[i]);
      if (random() % 16 == 0) checkStack(thread);
      if (random() % 64 == 0) const SafeRegion safe(thread);
      if (random() % 64 == 0) EXPECT_EQ(identityHash(thread, object), object->hash());
      EXPECT_TRUE(holdsMonitor(thread, &objects[i]));
      counts[i] = before + 1;
    }
  });
  EXPECT_EQ(std::ranges::count(counts, 16), kObjects);
  EXPECT_TRUE(std::ranges::none_of(objects, isLocked));
}

TEST(LockBias, OneStopFreesAllOfAThreadsObjectsButThoseThatItHolds) {
  Arena arena;
  Class& type = *arena.make<Class>();
  std::array<Object, 3> objects{};
  for (Object& object : objects) object.type = &type;
  std::atomic<int> stage = 0;
  onThreads(2, [&](Thread& thread, int id) {
    if (id == 0) {
      for (Object& object : objects) offerBias(thread, object);
      const Synchronized outer(thread, objects.data());
      const Synchronized inner(thread, objects.data());
      EXPECT_FALSE(isLocked(objects[0]));
      for (stage = 1; stage != 2;) checkStack(thread);
      return;
    }
    while (stage != 1) checkStack(thread);
    EXPECT_EQ(tryIdentityHash(thread, &objects[1]), 0);
    for (Object& object : objects) EXPECT_NE(identityHash(thread, Rooted(thread, &object)), 0);
    EXPECT_TRUE(isLocked(objects[0]));
    EXPECT_FALSE(holdsMonitor(thread, objects.data()) || isLocked(objects[1]));
    stage = 2;
  });
  EXPECT_EQ(type.biasRevocations, 1);
  EXPECT_FALSE(isLocked(objects[0]));
}

TEST(Monitor, WaitingGivesUpAndRestoresEveryEntry) {
  constexpr int kThreads = 4;
  Object object{};
  int turn = 0;
  onThreads(kThreads, [&](Thread& thread, int id) {
    const Rooted handle(thread, &object);
    for (int round = 0; round < 300; ++round) {
      const Synchronized outer(thread, &object);
      {
        const Synchronized inner(thread, &object);
        while (turn % kThreads != id) waitOnMonitor(thread, handle, std::nullopt);
      }
      EXPECT_TRUE(holdsMonitor(thread, &object));
      ++turn;
      notifyAllOnMonitor(thread, &object);
    }
  });
  EXPECT_EQ(turn, kThreads * 300);
}

}  // namespace
}  // namespace breve
