// Makes room in a full code cache, on a thread that lives just as long as that takes.
//
// It first has dead classes unloaded. If that is not enough it evicts code that no frame runs:
// template code, which is cheap to make again, and at last optimized code too. Nothing tracks which
// code is cold. What is still hot is simply compiled again, which also closes the gaps.
#pragma once

#include <chrono>
#include <cstddef>

namespace breve::jit {

// For code of this size, which did not fit. Returns at once, and is not a safepoint.
void askForRoom(size_t codeSize);
// Until that is done, there is no point in compiling.
bool isAwaitingRoom();

// The time that it took to make evicted code again. Evictions are spaced by their cost.
void noteRecompilation(std::chrono::nanoseconds duration);

}  // namespace breve::jit
