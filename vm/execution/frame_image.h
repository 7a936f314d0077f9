// A Java frame in the interpreter's terms, whichever tier was running it. The collector does not
// know of its references, so an image does not outlast a safepoint.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/model/slot.h"

namespace breve {

struct Method;

struct FrameImage {
  Method* method = nullptr;
  uint32_t bci = 0;
  // The instruction is an invoke whose arguments are gone. Otherwise it has yet to run.
  bool awaitsResult = false;
  // The locals, the object that a synchronized method has locked or else null, and the operands.
  std::vector<Slot> slots;
};

}  // namespace breve
