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

}  // namespace breve::interpreter
