// Which frame entered each of a thread's monitors. The lock stack does not record that.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/execution/frames.h"

namespace breve::runtime {

enum class HiddenFrames : uint8_t { kLeftOut, kCounted };

// For each of `lockCount` entries of a lock stack, oldest first, the depth of its frame, or -1.
// `visitFrames` walks the frames that the entries belong to.
std::vector<int32_t> depthsOfLocks(size_t lockCount, FunctionRef<void(FrameVisitor)> visitFrames,
                                   HiddenFrames hidden = HiddenFrames::kLeftOut);

}  // namespace breve::runtime
