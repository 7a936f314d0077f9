// A place in a method at which a continuation has been suspended, and the slots that matter there.
// It is worked out at first need and lies in the arena of the method's class.
#pragma once

#include "vm/methods/method_body.h"

namespace breve {

// Slots are numbered as in a FrameImage: the locals, the locked object, the operands.
struct SuspensionPoint {
  Near<Method> method;
  uint32_t bci = 0;
  bool awaitsResult = false;  // as in a FrameImage
  bool keepsMirror = false;   // the class could be unloaded
  uint32_t slotCount = 0;
  NearSpan<uint32_t> references;
  NearSpan<uint32_t> narrow;  // ints and floats
  NearSpan<uint32_t> wide;    // longs and doubles
  Near<SuspensionPoint> next;
};

// Not a safepoint.
const SuspensionPoint& suspensionPointAt(Method& method, uint32_t bci, bool awaitsResult);

}  // namespace breve
