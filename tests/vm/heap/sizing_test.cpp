#include "vm/heap/sizing.h"

#include <gtest/gtest.h>

#include "vm/heap/stress_schedule.h"

namespace breve {
namespace {

using namespace std::chrono_literals;

TEST(HeapLimits, FollowTheMachineUnlessGiven) {
  EXPECT_EQ(HeapLimits::from({}, 8 * kGiB).max, 2 * kGiB);
  EXPECT_EQ(HeapLimits::from({}, 200 * kMiB).max, 100 * kMiB);
  EXPECT_EQ(HeapLimits::from({.maxRamPercentage = 75}, 8 * kGiB).max, 6 * kGiB);
  EXPECT_EQ(HeapLimits::from({.maxHeap = 48 * kMiB}, 8 * kGiB).max, 48 * kMiB);
  EXPECT_EQ(HeapLimits::from({.initialHeap = 3 * kGiB}, 8 * kGiB).max, 3 * kGiB);
  EXPECT_EQ(HeapLimits::from({}, 8 * kGiB, 4 * kGiB).max, 768 * kMiB);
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
  EXPECT_EQ(limits({.declaredMemory = 512 * kGiB}).max, 29 * kGiB);
}

TEST(HeapLimits, ShiftReferencesOnlyAsFarAsNeeded) {
  const auto shiftFor = [](size_t max) { return HeapLimits::from({.maxHeap = max}, kGiB).shift; };
  EXPECT_EQ(shiftFor(29 * kGiB), 3);
  EXPECT_EQ(shiftFor(30 * kGiB), 4);
  EXPECT_EQ(shiftFor(100 * kGiB), 5);
  EXPECT_EQ(shiftFor(256 * kGiB), 7);
}

TEST(HeapLimits, AlwaysFitTheAddressSpace) {
  for (size_t max = 2 * kMiB; max <= 4096 * kGiB; max += max / 7) {
    for (const size_t young : {size_t{0}, size_t{1}, max, 2 * max}) {
      const Settings given{.maxHeap = max, .youngHeap = young};
      const HeapLimits limits = HeapLimits::from(given, kGiB);
      EXPECT_LT(limits.reservation.movable(), referenceLimit(limits.shift) - kNearLimit);
      EXPECT_GE(limits.reservation.tenured, limits.max + OldSpace::mostGrowth(limits.maxEden) / 8);
      EXPECT_LE(limits.minEden, limits.firstEden);
      EXPECT_LE(limits.firstEden, limits.maxEden);
      const HeapLimits scarce = HeapLimits::from(given, kGiB, max + max / 4 + 5 * kGiB / 4);
      EXPECT_LE(scarce.reservation.movable(), max + max / 8 + kGiB / 2);
    }
  }
}

TEST(HeapLimitsDeathTest, RefuseWhatCannotBeMet) {
  const auto refused = testing::ExitedWithCode(1);
  EXPECT_EXIT(HeapLimits::from({.maxHeap = kKiB}, kGiB), refused, "Too small");
  EXPECT_EXIT(HeapLimits::from({.initialHeap = 2 * kGiB, .maxHeap = kGiB}, kGiB), refused,
              "Initial heap");
}

// A program that allocates 1 GiB a second, on a machine that copies as much.
class Simulation {
 public:
  explicit Simulation(const Settings& given = {}) : sizing(HeapLimits::from(given, 16 * kGiB)) {}

  // Of each eden `lasting` survives for good, and `passing` bytes survive once.
  void run(std::chrono::seconds length, double lasting, size_t passing) {
    const auto workers = [] { return size_t{2}; };
    for (const auto end = now_ + length; now_ < end;) {
      const size_t eden = sizing.edenSize();
      const auto fresh = static_cast<size_t>(lasting * static_cast<double>(eden)) + passing;
      const size_t kept = std::min(fresh, sizing.tenuring().survivorCapacity);
      const Survival survival{kept, fresh - kept + again_, again_, kept < fresh};
      again_ = fresh == 0 ? 0 : kept - kept * passing / fresh;
      pause = 10us + std::chrono::nanoseconds(survival.kept + survival.promoted);
      now_ += std::chrono::nanoseconds(eden) + pause;
      sizing.after({{now_ - pause, now_}, eden, survival, kGiB, false, workers});
    }
  }

  YoungSizing sizing;
  std::chrono::nanoseconds pause{};

 private:
  std::chrono::nanoseconds now_{};
  size_t again_ = 0;
};

TEST(YoungSizing, EdenGrowsWhereThatSavesTime) {
  Simulation program;
  program.run(10s, 0, 0);
  EXPECT_EQ(program.sizing.edenSize(), 4 * kMiB);
  program.run(1s, 0, 4 * kMiB);
  EXPECT_EQ(program.sizing.edenSize(), 32 * kMiB);
  program.run(60s, 0, 4 * kMiB);
  EXPECT_NEAR(program.sizing.edenSize(), 170 * kMiB, 50 * kMiB);
  program.run(60s, 0, 0);
  EXPECT_EQ(program.sizing.edenSize(), 4 * kMiB);
}

TEST(YoungSizing, PausesStayShortWhereSurvivorsLast) {
  Simulation program;
  program.run(60s, 0.2, 0);
  EXPECT_LT(program.pause, 3ms);
  EXPECT_LT(program.sizing.tenuring().survivorCapacity, program.sizing.expectedSurvival() / 8);
}

TEST(YoungSizing, FollowsTheLongestPause) {
  Simulation program({.longestPause = 2});
  program.run(60s, 0.8, 0);
  EXPECT_LT(program.pause, 2ms);
}

TEST(OldSizing, LeavesMoreRoomWhileCyclesAreDearOrInVain) {
  OldSizing sizing(HeapLimits::from({}, 16 * kGiB), 0);
  sizing.after({{1s, 1s + 1ms}, 200 * kMiB, 199 * kMiB, 0, 0});
  EXPECT_GT(sizing.goal(), 300 * kMiB);
  sizing.after({{20s, 20s + 1ms}, 320 * kMiB, 200 * kMiB, 20 * kMiB, 0});
  EXPECT_LT(sizing.goal(), 270 * kMiB);
  EXPECT_EQ(sizing.trigger(), sizing.goal() - 20 * kMiB);
  sizing.after({{21s, 60s}, 300 * kMiB, 200 * kMiB, 20 * kMiB, 0});
  EXPECT_EQ(sizing.goal(), 400 * kMiB);
}

TEST(OldSizing, FollowsAFallOfTheLiveDataSlowly) {
  OldSizing sizing(HeapLimits::from({}, 16 * kGiB), 0);
  sizing.after({{1s, 1s + 1ms}, 500 * kMiB, 300 * kMiB, 0, 0});
  sizing.after({{2s, 2s + 1ms}, 400 * kMiB, 100 * kMiB, 0, 0});
  EXPECT_GT(sizing.goal(), 350 * kMiB);
  sizing.after({{60s, 60s + 1ms}, 400 * kMiB, 100 * kMiB, 0, 0});
  EXPECT_LT(sizing.goal(), 140 * kMiB);
}

TEST(OldSizing, TheMarkersDebtRisesUpToTheCeiling) {
  OldSizing sizing(HeapLimits::from({}, 16 * kGiB), 0);
  sizing.after({{1s, 2s}, 300 * kMiB, 200 * kMiB, 0, 0});
  const size_t before = sizing.trigger();
  const size_t runway = sizing.ceiling() - before;
  EXPECT_EQ(sizing.scanningDue(before, before + runway / 3), 0);
  EXPECT_NEAR(sizing.scanningDue(before, before + runway * 3 / 4), 0.5 * before, kKiB);
  EXPECT_EQ(sizing.scanningDue(before, before + runway), SIZE_MAX);
}

TEST(OldSizing, CyclesAreDueBeforeALimit) {
  OldSizing sizing(HeapLimits::from({.maxHeap = 100 * kMiB}, kGiB), 20 * kMiB);
  sizing.after({{0s, 1s}, 95 * kMiB, 90 * kMiB, 0, 18 * kMiB});
  EXPECT_GT(sizing.trigger(), 90 * kMiB);
  EXPECT_LT(sizing.ceiling(), 100 * kMiB);
  EXPECT_EQ(sizing.metadataTrigger(), 19 * kMiB);
}

TEST(EdenExtension, AlwaysGivesRoomButLittleInAll) {
  EdenExtension extension;
  for (int pause = 0; pause < 200; ++pause) {
    const size_t filled = extension.limit();
    extension.extendFrom(filled);
    EXPECT_GE(extension.limit(), filled + 4 * kKiB);
  }
  EXPECT_LT(extension.limit(), 2 * kMiB);
}

TEST(StressSchedule, StartsAtEveryAllocationAndThinsOut) {
  StressSchedule schedule;
  std::array<int, 3> steps{};
  for (int allocation = 1; allocation <= 3'000'000; ++allocation) {
    if (schedule.isDue()) {
      ++steps[static_cast<size_t>(schedule.nextStep())];
      schedule.collected(0, kMiB);
    }
    if (allocation == 1000) EXPECT_EQ(steps[0] + steps[1] + steps[2], 1000);
  }
  EXPECT_LT(steps[0], 30'000);
  EXPECT_GT(steps[1], 100);
  EXPECT_GT(steps[2], 100);
}

}  // namespace
}  // namespace breve
