// When -XX:+StressGC collects: at every allocation at first, then ever more rarely, so that a long
// run still ends. It depends on counts alone, so a single-threaded run repeats exactly. For the
// same reason a cycle then has no thread, but takes a few steps in each pause.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string_view>

namespace breve {

inline constexpr std::string_view kStressCause = "Stress";

class StressSchedule {
 public:
  enum class Step : uint8_t { kYoung, kBeginCycle, kFull };

  // Counts one allocation.
  bool isDue() { return ++allocations_ >= gap_; }

  // A full collection follows a cycle's start by a varying distance, so it meets every phase.
  Step nextStep() {
    if (++sinceWholeHeap_ < wholeHeapInterval_) return Step::kYoung;
    isFullNext_ = !isFullNext_;
    sinceWholeHeap_ = isFullNext_ ? random_() % wholeHeapInterval_ : 0;
    return isFullNext_ ? Step::kBeginCycle : Step::kFull;
  }
  int32_t stepsOfMarking() { return static_cast<int32_t>(random_() % kMostStepsOfMarking); }

  void collected(size_t roots, size_t usedBytes) {
    const uint64_t stage = ++collections_ / kCollectionsPerStage;
    // A gap of varying length does not fall in step with a loop.
    gap_ = 1 + random_() % (1 + 2 * (stage * stage + roots / kRootsPerAllocation));
    allocations_ = 0;
    wholeHeapInterval_ = std::max(kLeastInterval, usedBytes / kBytesPerInterval);
  }

 private:
  static constexpr uint64_t kCollectionsPerStage = 1024;
  // Deep or many stacks make each collection slow, so more roots widen the gap.
  static constexpr size_t kRootsPerAllocation = 64;
  // Cycles and full collections get rarer as the heap grows.
  static constexpr size_t kLeastInterval = 96;
  static constexpr size_t kBytesPerInterval = size_t{12} << 10;
  static constexpr uint32_t kMostStepsOfMarking = 8;

  std::minstd_rand random_;
  uint64_t allocations_ = 0;
  uint64_t gap_ = 1;
  uint64_t collections_ = 0;
  size_t sinceWholeHeap_ = 0;
  size_t wholeHeapInterval_ = kLeastInterval;
  bool isFullNext_ = false;
};

}  // namespace breve
