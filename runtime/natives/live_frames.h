// java.lang.LiveStackFrame: the locals, operands and monitors of the frames in a stack walk.
#pragma once

#include <span>

#include "vm/debugging/frame_access.h"

namespace breve::runtime {

// Fills in the LiveStackFrameInfos that `buffer` has from `start` on. No safepoint has come since
// the frames were found.
void describeLiveFrames(Thread& thread, std::span<const FrameAccess> frames, Handle buffer,
                        int32_t start);

}  // namespace breve::runtime
