// Which frame entered each of a thread's monitors. The lock stack does not record that.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/management/thread_view.h"

namespace breve::runtime {

enum class HiddenFrames : uint8_t { kLeftOut, kCounted };

// For each of view.locks(), the depth of its frame. -1 if that is left out, or JNI entered it.
std::vector<int32_t> depthsOfLocks(const ThreadView& view,
                                   HiddenFrames hidden = HiddenFrames::kLeftOut);

}  // namespace breve::runtime
