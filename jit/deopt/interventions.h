// Compiled frames that an agent has sent to the interpreter, and what it has done to them
// meanwhile.
//
// An optimized frame can be left wherever it stops, and a template frame at a call or a poll. One
// that stands in a slow path runs on to the next of those.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "jit/deopt/compiled_frames.h"
#include "jit/deopt/frame_reader.h"
#include "vm/execution/engine.h"

namespace breve::jit {

struct FrameEdits {
  struct Local {
    uint32_t inlinedDepth;
    uint32_t slot;
    Slot value;
    Handle object;  // a global root, in place of `value`
  };

  FrameEdits() = default;
  FrameEdits(const FrameEdits&) = delete;
  FrameEdits& operator=(const FrameEdits&) = delete;
  ~FrameEdits();

  // `images` are those of the frame, oldest first.
  void applyTo(std::vector<FrameImage>& images) const;

  std::optional<RestoredObjects> objects;
  std::vector<Local> locals;
};

// Null if there are none. `frame` is a frame pointer of the calling thread.
std::unique_ptr<FrameEdits> takeEdits(Thread& thread, const ExitFrame* frame);

bool isAskedToLeave(const Thread& thread, const CompiledFrame& frame);

inline bool mustBeInterpreted(const Thread& thread, const CompiledFrame& frame) {
  return agentsHaveIntervened.load(std::memory_order_relaxed) && isAskedToLeave(thread, frame);
}

// Has the frame go to the interpreter as soon as it can, if it must.
void leaveIfAsked(Thread& thread, const CompiledFrame& frame);

// For a thread that compiled code has just called out of. A frame that could not be left when it
// was asked to is the caller, or has called that.
void attendToNewestFrames(Thread& thread);

// See Engine.
void interpretFrames(Thread& thread);
Slot readLocal(Thread& thread, const CompiledLocal& local);
bool writeLocal(const CompiledLocal& local, Slot value);

}  // namespace breve::jit
