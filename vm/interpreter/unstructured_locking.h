// Enforces structured locking (JVMS 2.11.10) in the frames of a method for which it could not be
// proved: such a frame may release only what it has locked, and may not end while it holds any.
//
// The frame lists its monitors in its last local, as a chain of two-element arrays, so the list
// follows it through collections and continuations.
#pragma once

#include <vector>

#include "vm/execution/interpreter_frame.h"

namespace breve {
class Thread;
}

namespace breve::interpreter {

// monitorenter and monitorexit for the object on top of the operand stack, which is not null.
void enterListedMonitor(Thread& thread, InterpreterFrame& frame);
void exitListedMonitor(Thread& thread, InterpreterFrame& frame);

// The objects in a frame's list, oldest first.
std::vector<Object*> listedMonitors(Object* list);

// At a return instruction. Throws IllegalMonitorStateException.
void requireBalancedMonitors(Thread& thread, const InterpreterFrame& frame);

// For a frame that an exception ends. If the frame's locking is unbalanced,
// IllegalMonitorStateException replaces the exception.
void releaseListedMonitors(Thread& thread, InterpreterFrame& frame) noexcept;

}  // namespace breve::interpreter
