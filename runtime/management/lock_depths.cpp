#include "runtime/management/lock_depths.h"

#include <unordered_map>

#include "vm/debugging/held_monitors.h"
#include "vm/traces/stack_trace.h"

namespace breve::runtime {

std::vector<int32_t> depthsOfLocks(const ThreadView& view, HiddenFrames hidden) {
  const std::vector<Object*> locks = view.locks();
  if (locks.empty()) return {};
  std::unordered_map<Object*, std::vector<int32_t>> depthsOfHolders;  // newest first
  int32_t visible = 0;
  const auto addHolder = [&](const Frame& frame) {
    const bool isLeftOut = hidden == HiddenFrames::kLeftOut && isHiddenFrame(*frame.method);
    const int32_t depth = isLeftOut ? -1 : visible++;
    for (Object* monitor : heldMonitors(frame)) depthsOfHolders[monitor].push_back(depth);
    return true;
  };
  view.forEachFrame(addHolder, FrameDetail::kSlots);
  std::vector<int32_t> depths;
  for (Object* lock : locks) {
    std::vector<int32_t>& holders = depthsOfHolders[lock];
    depths.push_back(holders.empty() ? -1 : holders.back());
    if (!holders.empty()) holders.pop_back();
  }
  return depths;
}

}  // namespace breve::runtime
