// The monitors that one frame holds. The lock stack does not record which frame entered a monitor,
// and lacks those of objects that the optimizer removed, so they are found in the frame's slots.
#pragma once

#include <vector>

#include "vm/execution/frames.h"

namespace breve {

// Oldest first. `objectIn` reads a slot of the frame, numbered as in a FrameImage. A monitor whose
// object reads as null is left out.
std::vector<Object*> heldMonitors(const Method& method, uint32_t bci,
                                  FunctionRef<Object*(uint32_t slot)> objectIn);

// For a frame that shows its slots.
std::vector<Object*> heldMonitors(const Frame& frame);

}  // namespace breve
