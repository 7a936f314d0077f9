#include <gtest/gtest.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include "vm/heap/element_copy.h"
#include "vm/heap/heap.h"
#include "vm/heap/machine_limits.h"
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
  EXPECT_EXIT(HeapLimits::from({.maxHeap = 33 * kGiB}, kGiB), refused, "32-bit references");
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

class ControlGroupFiles : public testing::Test {
 protected:
  ~ControlGroupFiles() override { std::filesystem::remove_all(root_); }

  void write(const std::string& path, std::string_view text) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text;
  }
  ControlGroups groups() const { return {root_ / "membership", root_}; }

 private:
  std::filesystem::path root_ = testing::TempDir() + "breve groups " + std::to_string(getpid());
};

TEST_F(ControlGroupFiles, Version2TakesTheTightestAncestor) {
  write("membership", "0::/outer/inner\n");
  write("outer/memory.max", "1000\n");
  write("outer/inner/memory.max", "max\n");
  write("outer/cpu.max", "max 100000\n");
  write("outer/inner/cpu.max", "150000 100000\n");
  EXPECT_EQ(groups().memoryLimit(), 1000);
  EXPECT_EQ(groups().processorLimit(), 2);
}

TEST_F(ControlGroupFiles, Version1MountedAtTheContainersOwnGroup) {
  write("membership", "5:cpuset:/box\n4:cpu,cpuacct:/box/7\n3:memory:/box/7\n");
  write("memory/memory.limit_in_bytes", "4096\n");
  write("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(groups().memoryLimit(), 4096);
  EXPECT_EQ(groups().processorLimit(), std::nullopt);
  write("cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
  EXPECT_EQ(groups().processorLimit(), 3);
}

TEST_F(ControlGroupFiles, MissingFilesMeanNoLimit) {
  EXPECT_EQ(groups().memoryLimit(), std::nullopt);
}

}  // namespace
}  // namespace breve
