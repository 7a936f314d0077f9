// Reading and changing a frame for a debugger, whichever tier runs it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "vm/execution/frames.h"
#include "vm/model/member.h"
#include "vm/threads/thread.h"

namespace breve {

class FrameAccess {
 public:
  // The frame that `walk` visits after `depth` others, or nothing. `owner` is the caller or is
  // held, and stays so while the result is in use. Without an owner, and for a frozen frame, the
  // result is a copy: that lasts until a safepoint, and shows removed objects as null.
  static std::optional<FrameAccess> find(Thread* owner, FunctionRef<void(FrameVisitor)> walk,
                                         size_t depth);
  // The same for up to `count` frames from that one on.
  static std::vector<FrameAccess> findSeveral(Thread* owner, FunctionRef<void(FrameVisitor)> walk,
                                              size_t depth, size_t count);

  Method& method() const { return *frame_.method; }
  uint32_t bci() const { return frame_.bci; }
  Tier tier() const { return frame_.tier; }

  // Without the one in which the interpreter may list monitors.
  uint32_t localCount() const;
  // kVoid if the local holds nothing.
  Kind kindOf(uint32_t slot) const;

  // Of a local that has a kind. A safepoint, unless the frame is a copy.
  Slot read(Thread& thread, uint32_t slot) const;

  // From the bottom of the stack. There are none unless the walk has shown them.
  std::span<const Kind> operandKinds() const { return std::span(kinds_).subspan(lockSlot() + 1); }
  Slot readOperand(Thread& thread, uint32_t position) const {
    return read(thread, lockSlot() + 1 + position);
  }

  // Those that the frame holds, oldest first. A safepoint as `read` is.
  std::vector<Object*> monitors(Thread& thread) const;

  // The value is of the local's kind. False if the frame is a copy, or is returning.
  bool write(uint32_t slot, Slot value) const;

 private:
  FrameAccess(Thread* owner, const Frame& frame, uint32_t inlinedDepth);

  bool isCopy() const { return owner_ == nullptr || frame_.place == nullptr; }
  uint32_t lockSlot() const;

  Thread* owner_;
  Frame frame_;
  uint32_t inlinedDepth_;
  // Both are laid out as a FrameImage's slots.
  std::vector<Kind> kinds_;
  std::vector<Slot> copy_;
};

enum class EndRefusal : uint8_t { kNone, kNoFrames, kOpaqueFrame };

// Both have the newest frame of `owner`, which is the caller or is held, end before its next
// instruction. No `finally` block runs, but its monitors are released.
EndRefusal returnEarly(Thread& owner, Slot result);
// Its caller then makes the call again.
EndRefusal popFrame(Thread& owner);

}  // namespace breve
