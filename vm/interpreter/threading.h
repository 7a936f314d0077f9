// Threaded dispatch: runs steps, each tail-calling the next, for as long as they answer kContinue.
#pragma once

#include "vm/interpreter/cursor.h"

namespace breve::interpreter {

struct Stop {
  Next next;
  Method* callee;
};

// Starts from the `pc` and `top` of the thread's top frame, and leaves them set in the frame that
// is on top when it stops.
Stop runSteps(ThreadState& thread);

// The step of the top frame's instruction as the class file has it. Calls, returns, fields and
// monitors always take the slow path.
Next runOneStep(ThreadState& thread);

}  // namespace breve::interpreter
