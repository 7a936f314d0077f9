// Lets a profiler find the caller of a routine. Frame pointers cannot: the C library keeps none,
// and Nettle's assembly uses that register for data. So while samples are taken, compiled code
// calls each routine through a stub that leaves its frame in ThreadState::routineFrame.
#pragma once

#include "jit/code/stubs.h"
#include "jit/routines/routines.h"

namespace breve::jit {

// After the compiler has started, and before it compiles anything.
void traceRoutines();

// What compiled code calls: the routine's function, or its stub if routines are traced.
const void* entryOf(const Routine& routine);

const Routine& routineCalledFrom(const ExitFrame& routineFrame);

}  // namespace breve::jit
