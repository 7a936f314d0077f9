// The stacks that events carry. They name methods, so one is good only until the next safepoint.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/report/stack_walk.h"

namespace breve::runtime::flight {

enum class FrameType : uint32_t { kInterpreted, kCompiled, kInlined, kNative };

struct TraceFrame {
  const Method* method;
  uint32_t bci;  // in the code as it is executed
  FrameType type;
};

struct StackTrace {
  std::vector<TraceFrame> frames;  // newest first
  bool isTruncated = false;
};

inline constexpr size_t kDeepestTrace = 2048;
void setStackDepth(size_t depth);
size_t stackDepth();

// A frame that an event wants left out while it is the newest. An empty method stands for all.
struct FilteredFrame {
  std::string className;
  std::string method;
};

// Of the caller, or of a thread that is stopped.
StackTrace stackOf(const ThreadState& thread, size_t skipped = 0,
                   std::span<const FilteredFrame> filter = {});

StackTrace stackOf(std::span<const SampledFrame> sampled);

}  // namespace breve::runtime::flight
