// From the template JIT to the optimizer: when a method is asked for, and who compiles it.
#pragma once

#include <cstdint>
#include <optional>

#include "jit/optimizer/optimizer.h"
#include "vm/methods/profile.h"

namespace breve::jit {

// For template code whose count of calls, or of one loop, has reached its limit. If optimized code
// is ready, it finishes the frame.
void tierUp(Thread& thread);

// Optimizes on this thread. False if no code came of it. A safepoint.
bool optimizeNow(Thread& thread, Method& method, std::optional<uint32_t> loopEntry = std::nullopt);
bool optimizeNow(Thread& thread, OptimizeRequest request);

}  // namespace breve::jit
