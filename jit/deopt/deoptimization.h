// Giving an optimized frame back to the interpreter, which finishes it on top of the same stack.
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

// Where the pending exception is handled, if that is within this frame.
std::optional<ExitFrame> unwindOptimizedFrame(Thread& thread, const CompiledFrame& frame,
                                              bool isNewest);

}  // namespace breve::jit
