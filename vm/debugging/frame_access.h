// Reading and changing a frame for a debugger, whichever tier runs it.
#pragma once

#include <optional>
#include <vector>

#include "vm/execution/frames.h"
#include "vm/model/member.h"
#include "vm/threads/thread.h"

namespace breve {

class FrameAccess {
 public:
  // The frame that `walk` visits after `depth` others, or nothing. `owner` is the caller or is
  // held, and stays so while the result is in use. It is null for an unmounted virtual thread.
  static std::optional<FrameAccess> find(Thread* owner, FunctionRef<void(FrameVisitor)> walk,
                                         size_t depth);

  Method& method() const { return *frame_.method; }
  uint32_t bci() const { return frame_.bci; }
  bool isOnStack() const { return frame_.place != nullptr; }

  // kVoid if the local holds nothing.
  Kind kindOf(uint32_t slot) const;

  // Of a local that has a kind. A safepoint only for a frame on a stack. A frozen frame's objects
  // are null if the optimizer has removed them.
  Slot read(Thread& thread, uint32_t slot) const;

  // The value is of the local's kind. False if the frame is frozen, or is returning.
  bool write(uint32_t slot, Slot value) const;

 private:
  FrameAccess(Thread* owner, const Frame& frame, uint32_t inlinedDepth);

  Thread* owner_;
  Frame frame_;
  uint32_t inlinedDepth_;
  std::vector<Slot> frozenLocals_;
  std::vector<Kind> kinds_;
};

enum class EndRefusal : uint8_t { kNone, kNoFrames, kOpaqueFrame };

// Both have the newest frame of `owner`, which is the caller or is held, end before its next
// instruction. No `finally` block runs, but its monitors are released.
EndRefusal returnEarly(Thread& owner, Slot result);
// Its caller then makes the call again.
EndRefusal popFrame(Thread& owner);

}  // namespace breve
