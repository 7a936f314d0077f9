// A place at which a frame has been frozen, and the slots that matter there. Each is worked out at
// first need, and lasts as long as the method or its code.
#pragma once

#include "vm/base/mutex.h"
#include "vm/execution/interpreter_frame.h"
#include "vm/model/handle.h"

namespace breve {

// Slots are counted from the frame's lowest address. Compiled code's points hold more than this
// (see jit/deopt/frozen_frames.cpp).
struct SuspensionPoint {
  Near<Method> method;
  uint32_t slotCount = 0;
  NearSpan<uint32_t> references;
  NearSpan<uint32_t> narrow;  // of which the lower half counts
  NearSpan<uint32_t> wide;
  Near<SuspensionPoint> next;

  // These two are for an interpreted frame, as in a FrameImage.
  uint32_t bci = 0;
  bool awaitsResult = false;

  // A frozen frame refers to an anchor, so that what it runs is not freed. An interpreted frame's
  // is the mirror of a class that can be unloaded. A compiled frame's is an array that stands for
  // the code: it holds these classes' mirrors, and the code has this weak root to it.
  bool hasAnchor = false;
  NearSpan<Near<const Class>> anchoredClasses;
  Handle codeAnchor;

  bool isCompiled() const { return codeAnchor.place() != nullptr; }
  uint32_t frozenWords() const { return narrow.size + (2 * wide.size) + 1; }
  uint32_t frozenReferences() const { return references.size + (hasAnchor ? 1 : 0); }
};

// Held to add a point to a list.
inline constinit Mutex<LockRank::kSuspensionPoints> suspensionPointsMutex;

// For an interpreted frame. Not a safepoint.
const SuspensionPoint& suspensionPointAt(Method& method, uint32_t bci, bool awaitsResult);

// In an interpreted frame's slots, after the locals.
inline constexpr uint32_t kLockedSlot = offsetof(InterpreterFrame, locked) / sizeof(Slot);
inline constexpr uint32_t kFirstOperandSlot = sizeof(InterpreterFrame) / sizeof(Slot);

}  // namespace breve
