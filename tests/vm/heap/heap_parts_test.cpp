#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <set>

#include "vm/heap/element_copy.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/heap.h"
#include "vm/heap/sizing.h"
#include "vm/heap/stress_schedule.h"

namespace breve {
namespace {

using namespace std::chrono_literals;

TEST(ElementCopy, AgreesWithMemmoveAtEveryOverlap) {
  std::mt19937 random(1);
  std::vector<std::byte> actual(400);
  for (size_t size = 0; size <= 200; size += 2) {
    for (size_t to = 0; to < 200; to += 2) {
      for (std::byte& byte : actual) byte = static_cast<std::byte>(random());
      std::vector<std::byte> expected = actual;
      const size_t from = random() % 100 * 2;
      std::memmove(&expected[to], &expected[from], size);
      copyWholeElements(&actual[to], &actual[from], size);
      ASSERT_EQ(actual, expected) << size << " bytes from " << from << " to " << to;
    }
  }
}

TEST(IdentityHash, IsStableSpreadAndLeavesTheOtherBits) {
  ThreadState thread;
  std::set<int32_t> hashes;
  for (uint32_t i = 0; i < 1000; ++i) {
    Object object{.status = i % 16};
    const int32_t hash = identityHash(thread, &object);
    EXPECT_GT(hash, 0);
    EXPECT_EQ(identityHash(thread, &object), hash);
    EXPECT_EQ(object.status % 16, i % 16);
    hashes.insert(hash);
  }
  EXPECT_GT(hashes.size(), 995);
}

TEST(RootTable, YoungCollectionsVisitOnlyRecentRoots) {
  const HeldRank<LockRank::kStoppedWorld> stopped;  // no other thread uses the table
  RootTable table;
  Object old{};
  Object young{};
  const Handle freed = table.add(&old);
  table.add(&old);
  table.add(&young);
  table.keepRecent([&](Object* object) { return object == &young; });
  table.remove(freed);
  for (int i = 0; i < 10; ++i) table.remove(table.add(&old));
  std::vector<Object*> visited;
  table.visitRecent([&](Object* object) { visited.push_back(object); });
  EXPECT_EQ(visited, (std::vector<Object*>{&young, nullptr}));
}

TEST(RootTable, GlobalRootsKnowTheirStrength) {
  for (const Strength strength : {Strength::kStrong, Strength::kWeak}) {
    const Handle root = newGlobalRoot(nullptr, strength);
    EXPECT_EQ(globalRootStrength(root), strength);
    freeGlobalRoot(root);
  }
  Object* local = nullptr;
  EXPECT_EQ(globalRootStrength(Handle(&local)), std::nullopt);
}

TEST(HeapLimits, FollowTheMachineUnlessGiven) {
  EXPECT_EQ(HeapLimits::from({}, 8 * kGiB).max, 2 * kGiB);
  EXPECT_EQ(HeapLimits::from({}, 200 * kMiB).max, 100 * kMiB);
  EXPECT_EQ(HeapLimits::from({.maxRamPercentage = 75}, 8 * kGiB).max, 6 * kGiB);
  EXPECT_EQ(HeapLimits::from({.maxHeap = 48 * kMiB}, 8 * kGiB).max, 48 * kMiB);
  EXPECT_EQ(HeapLimits::from({.initialHeap = 3 * kGiB}, 8 * kGiB).max, 3 * kGiB);
  EXPECT_EQ(HeapLimits::from({}, 8 * kGiB, 4 * kGiB).max, 192 * kMiB);
  const HeapLimits fixed = HeapLimits::from({.youngHeap = 100 * kMiB}, 8 * kGiB);
  EXPECT_EQ(fixed.minEden, 80 * kMiB);
  EXPECT_EQ(fixed.maxEden, 80 * kMiB);
}

TEST(HeapLimits, AreSharesOfTheDeclaredMemory) {
  const auto limits = [](const Settings& given) { return HeapLimits::from(given, 64 * kGiB); };
  EXPECT_EQ(limits({.declaredMemory = kGiB}).max, 256 * kMiB);
  EXPECT_EQ(limits({.declaredMemory = 200 * kMiB, .smallRamPercentage = 10}).max, 20 * kMiB);
  EXPECT_EQ(limits({.declaredMemory = 4 * kGiB, .smallRamPercentage = 10}).max, kGiB);
  EXPECT_EQ(limits({.declaredMemory = 4 * kGiB, .initialRamPercentage = 12.5}).initial, kGiB / 2);
  EXPECT_EQ(limits({.maxHeap = kGiB, .initialRamPercentage = 50}).initial, kGiB);
  EXPECT_EQ(limits({.maxDefaultHeap = kGiB}).max, kGiB);
  EXPECT_EQ(limits({.initialHeap = 40 * kGiB, .maxHeap = 60 * kGiB}).max, 29 * kGiB);
}

TEST(HeapLimits, AlwaysFitTheAddressSpace) {
  for (size_t max = 2 * kMiB; max <= kReferenceLimit; max *= 2) {
    for (const size_t young : {size_t{0}, size_t{1}, max, 2 * max}) {
      const HeapLimits limits = HeapLimits::from({.maxHeap = max, .youngHeap = young}, kGiB);
      const Reservation& reserved = limits.reservation;
      EXPECT_LT(reserved.tenured + reserved.eden + 2 * reserved.survivor,
                kReferenceLimit - kNearLimit);
      EXPECT_GE(reserved.tenured, limits.max);
      EXPECT_LE(limits.minEden, limits.maxEden);
    }
  }
}

TEST(HeapLimitsDeathTest, RefuseWhatCannotBeMet) {
  const auto refused = testing::ExitedWithCode(1);
  EXPECT_EXIT(HeapLimits::from({.maxHeap = kKiB}, kGiB), refused, "Too small");
  EXPECT_EXIT(HeapLimits::from({.initialHeap = 2 * kGiB, .maxHeap = kGiB}, kGiB), refused,
              "Initial heap");
}

TEST(Sizing, EdenGrowsOnlyWhileCollectionsAreDear) {
  const HeapLimits limits = HeapLimits::from({}, 8 * kGiB);
  Sizing sizing(limits, 0);
  std::chrono::nanoseconds now{};
  const auto run = [&](std::chrono::nanoseconds pause, size_t tenured) {
    for (int i = 0; i < 40; ++i) {
      now += 100ms;
      sizing.afterYoung({now - pause, now}, {}, tenured);
    }
    return sizing.edenSize();
  };
  EXPECT_EQ(run(1ms, 0), limits.minEden);
  EXPECT_EQ(run(20ms, 0), 32 * kMiB);
  sizing.afterYoung({now, now + 1ms}, {.promoted = 30 * kMiB}, 400 * kMiB);
  EXPECT_EQ(sizing.edenSize(), 32 * kMiB);
  EXPECT_EQ(run(20ms, 400 * kMiB), 200 * kMiB);
  sizing.afterYoung({now, now + 50ms}, {.promoted = 20 * kMiB}, 400 * kMiB);
  EXPECT_EQ(sizing.edenSize(), 40 * kMiB);  // so that a fifth as much survives
  EXPECT_EQ(run(10us, 400 * kMiB), limits.minEden);
}

TEST(Sizing, PromotesAtOnceOnlyWhileWhatIsPromotedLasts) {
  Sizing sizing(HeapLimits::from({}, 8 * kGiB), 0);
  sizing.afterYoung({1s, 1s + 1ms}, {.kept = kMiB}, 0);
  EXPECT_GT(sizing.tenuring().age, 0);
  sizing.afterYoung({2s, 3s}, {.kept = kMiB}, 0);
  EXPECT_EQ(sizing.tenuring().age, 0);
  EXPECT_EQ(sizing.expectedSurvival(), 2 * kMiB);  // eden has doubled

  sizing.afterFull({3s, 4s}, 100 * kMiB, 99 * kMiB, 0);
  EXPECT_GT(sizing.tenuredThreshold(), 250 * kMiB);
  sizing.afterFull({4s, 5s}, 300 * kMiB, 100 * kMiB, 0);
  EXPECT_LE(sizing.tenuredThreshold(), 200 * kMiB);
  sizing.afterYoung({5s, 6s}, {.kept = kMiB}, 100 * kMiB);
  EXPECT_EQ(sizing.tenuring().age, 2);
}

TEST(Sizing, FullCollectionsAreDueBeforeALimit) {
  Sizing sizing(HeapLimits::from({.maxHeap = 100 * kMiB}, kGiB), 20 * kMiB);
  sizing.afterFull({0s, 1s}, 95 * kMiB, 90 * kMiB, 18 * kMiB);
  EXPECT_GT(sizing.tenuredThreshold(), 90 * kMiB);
  EXPECT_LT(sizing.tenuredThreshold(), 100 * kMiB);
  EXPECT_EQ(sizing.metadataThreshold(), 19 * kMiB);
}

TEST(StressSchedule, StartsAtEveryAllocationAndThinsOut) {
  StressSchedule schedule;
  int collections = 0;
  int full = 0;
  for (int allocation = 1; allocation <= 3'000'000; ++allocation) {
    if (schedule.isDue()) {
      ++collections;
      full += schedule.wantsFull() ? 1 : 0;
      schedule.collected(schedule.wantsFull(), 0, kMiB);
    }
    if (allocation == 1000) EXPECT_EQ(collections, 1000);
  }
  EXPECT_LT(collections, 30'000);
  EXPECT_GT(full, 100);
}

}  // namespace
}  // namespace breve
