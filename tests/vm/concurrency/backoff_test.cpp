#include "vm/concurrency/backoff.h"

#include <gtest/gtest.h>

namespace breve {
namespace {

int64_t pauseAfterRunning(Backoff& backoff, int64_t nanoseconds) {
  constexpr int64_t kStart = 1'000'000;
  backoff.resumeAt(kStart);
  return backoff.pauseForCollisionAt(kStart + nanoseconds);
}

TEST(Backoff, DoesNotDelayAThreadThatGetsWorkDone) {
  Backoff backoff;
  for (int i = 0; i < 10; ++i) EXPECT_EQ(pauseAfterRunning(backoff, Backoff::kAtOnce), 0);
}

TEST(Backoff, GrowsToItsLimitAndFades) {
  Backoff backoff;
  EXPECT_EQ(pauseAfterRunning(backoff, 1), Backoff::kShortest);
  EXPECT_EQ(pauseAfterRunning(backoff, 1), 2 * Backoff::kShortest);
  for (int i = 0; i < 10; ++i) pauseAfterRunning(backoff, 1);
  EXPECT_EQ(pauseAfterRunning(backoff, 1), Backoff::kLongest);
  EXPECT_EQ(pauseAfterRunning(backoff, Backoff::kAtOnce), Backoff::kLongest / 2);
  for (int i = 0; i < 10; ++i) pauseAfterRunning(backoff, Backoff::kAtOnce);
  EXPECT_EQ(pauseAfterRunning(backoff, Backoff::kAtOnce), 0);
}

}  // namespace
}  // namespace breve
