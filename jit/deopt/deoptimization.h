// Giving a compiled frame back to the interpreter, which finishes it on top of the same stack.
// The frame then only returns the result to its caller.
#pragma once

#include <optional>

#include "jit/deopt/compiled_frames.h"

namespace breve::jit {

// For the runtime calls of those names, from the frame that called the stub.
void deoptimize(Thread& thread);
void deoptimizeOnReturn(Thread& thread);
// Returns after how many opportunities it is to be called again.
int32_t stressDeoptimization(Thread& thread);

// For a template frame that stands at a poll and must be interpreted (see interventions.h).
void leaveAtPoll(Thread& thread, const CompiledFrame& frame);

// These two are for the unwinder and such a frame, and return as the next does.
std::optional<ExitFrame> unwindInInterpreter(Thread& thread, const CompiledFrame& frame,
                                             bool isNewest);
std::optional<ExitFrame> catchInInterpreter(Thread& thread, const CompiledFrame& frame,
                                            uint32_t handler);

// Where the pending exception is handled, if that is within this frame.
std::optional<ExitFrame> unwindOptimizedFrame(Thread& thread, const CompiledFrame& frame,
                                              bool isNewest);

}  // namespace breve::jit
