// The interpreter's share in ending a frame at a debugger's request (see EarlyEnd).
#pragma once

#include "vm/execution/interpreter_frame.h"
#include "vm/threads/thread.h"

namespace breve::interpreter {

// Whether the top frame is to end now.
bool endsEarly(const Thread& thread);

// Releases the top frame's monitors but for that of its method, and returns its result. If it is
// popped, notes its arguments for repeatsCall.
Slot takeEarlyEnd(Thread& thread);

// For a top frame whose callee has ended. If that was popped, pushes the arguments again.
bool repeatsCall(Thread& thread);

}  // namespace breve::interpreter
