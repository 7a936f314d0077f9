// The slow paths of all instructions but calls and returns (see cursor.h).
#pragma once

#include "vm/execution/interpreter_frame.h"

namespace breve::interpreter {

// Runs the top frame's instruction, or resolves what its step lacked so that it can try again.
void runSlowPath(Thread& thread, InterpreterFrame& frame);

}  // namespace breve::interpreter
