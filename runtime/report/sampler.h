// The sampling profiler. A timer's signal takes the Java stack of whichever thread is using the
// CPU. That needs no privilege, and has no safepoint bias: it sees code where it really is.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>

#include "runtime/report/stack_walk.h"
#include "vm/base/function_ref.h"

namespace breve::runtime {

struct StackSample {
  std::chrono::nanoseconds time;
  int32_t thread;  // the kernel's number
  bool isInCodeCache;
  bool isTruncated;
  std::span<const SampledFrame> frames;  // newest first
};

void startSampling();
void stopSampling();

// Hands over the samples since the last call. One thread at a time calls it: at least once in
// kSampleTakingPeriod, and before metadata is freed.
void takeSamples(FunctionRef<void(const StackSample&)> receive);
inline constexpr std::chrono::milliseconds kSampleTakingPeriod{50};

}  // namespace breve::runtime
