// Samples of threads' stacks. One thread takes them all.
#pragma once

#include "runtime/flight/schema.h"

namespace breve {
class Thread;
}

namespace breve::runtime::flight {

// Of a few of the threads that run Java code. A signal finds each where it really is, and not at
// its next safepoint.
void sampleRunningThreads(Thread& thread, const Type& event);

// Of one of the threads that are in native code.
void sampleNativeCall(Thread& thread, const Type& event);

}  // namespace breve::runtime::flight
