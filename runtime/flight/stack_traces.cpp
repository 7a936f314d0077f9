#include "runtime/flight/stack_traces.h"

#include <algorithm>
#include <atomic>

#include "vm/execution/frames.h"
#include "vm/library/continuation_names.h"
#include "vm/model/class.h"

namespace breve::runtime::flight {
namespace {

constinit std::atomic<size_t> depthLimit = 64;

// False once the trace is full.
bool add(StackTrace& trace, const Method& method, uint32_t bci, FrameType type) {
  trace.isTruncated = trace.frames.size() >= depthLimit;
  if (trace.isTruncated) return false;
  const bool isNative = method.kind != MethodKind::kBytecode;
  trace.frames.push_back({&method, isNative ? 0 : bci, isNative ? FrameType::kNative : type});
  return true;
}

FrameType typeIn(Tier tier) {
  return tier == Tier::kInterpreter ? FrameType::kInterpreted : FrameType::kCompiled;
}

bool isFiltered(const Method& method, std::span<const FilteredFrame> filter) {
  return std::ranges::any_of(filter, [&](const FilteredFrame& each) {
    return method.holder->name == each.className &&
           (each.method.empty() || method.name() == each.method);
  });
}

}  // namespace

void setStackDepth(size_t depth) { depthLimit = std::clamp<size_t>(depth, 1, kDeepestTrace); }
size_t stackDepth() { return depthLimit; }

StackTrace stackOf(const ThreadState& thread, size_t skipped,
                   std::span<const FilteredFrame> filter) {
  constexpr size_t kUsualDepth = 32;
  StackTrace trace;
  trace.frames.reserve(kUsualDepth);
  const void* newerPlace = nullptr;
  forEachFrame(thread, [&](const Frame& frame) {
    if (skipped > 0) {
      --skipped;
      return true;
    }
    if (trace.frames.empty() && isFiltered(*frame.method, filter)) return true;
    if (std::exchange(newerPlace, frame.place) == frame.place && frame.place != nullptr &&
        trace.frames.back().type == FrameType::kCompiled)
      trace.frames.back().type = FrameType::kInlined;
    return add(trace, *frame.method, frame.bci, typeIn(frame.tier));
  });
  return trace;
}

StackTrace stackOf(std::span<const SampledFrame> sampled) {
  StackTrace trace;
  for (const SampledFrame& frame : sampled) {
    // The older frames are those of a virtual thread's carrier.
    if (frame.method->holder->name == library::continuation.name() &&
        frame.method->name() == library::kContinuationEntry)
      break;
    forEachMethodIn(frame, [&](const Method& method, uint32_t bci, bool isInlined) {
      add(trace, method, bci, isInlined ? FrameType::kInlined : typeIn(frame.tier));
    });
  }
  return trace;
}

}  // namespace breve::runtime::flight
