// When -XX:+StressGC collects: at every allocation at first, then ever more rarely, so that a long
// run still ends. It depends on counts alone, so a single-threaded run repeats exactly.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>

namespace breve {

class StressSchedule {
 public:
  // Counts one allocation.
  bool isDue() { return ++allocations_ >= gap_; }
  bool wantsFull() const { return sinceFull_ >= fullInterval_; }

  void collected(bool full, size_t roots, size_t usedBytes) {
    const uint64_t stage = ++collections_ / kCollectionsPerStage;
    // A gap of varying length does not fall in step with a loop.
    gap_ = 1 + random_() % (1 + 2 * (stage * stage + roots / kRootsPerAllocation));
    allocations_ = 0;
    sinceFull_ = full ? 0 : sinceFull_ + 1;
    fullInterval_ = std::max(kLeastFullInterval, usedBytes / kBytesPerFullInterval);
  }

 private:
  static constexpr uint64_t kCollectionsPerStage = 1024;
  // Deep or many stacks make each collection slow, so more roots widen the gap.
  static constexpr size_t kRootsPerAllocation = 64;
  // Full collections get rarer as the heap grows.
  static constexpr size_t kLeastFullInterval = 64;
  static constexpr size_t kBytesPerFullInterval = size_t{16} << 10;

  std::minstd_rand random_;
  uint64_t allocations_ = 0;
  uint64_t gap_ = 1;
  uint64_t collections_ = 0;
  size_t sinceFull_ = 0;
  size_t fullInterval_ = kLeastFullInterval;
};

}  // namespace breve
