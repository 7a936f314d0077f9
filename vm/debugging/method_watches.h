// What makes a program's instructions visible to a debugger. Only the methods that it watches and
// the threads that it traces leave compiled code.
//
// Every opcode in a watched method's quickened code stops the interpreter's fast loop, which then
// runs the instructions one at a time. So no other method pays for a check.
#pragma once

#include <span>
#include <vector>

#include "vm/base/function_ref.h"
#include "vm/model/member.h"
#include "vm/threads/safepoint.h"

namespace breve {

struct MethodWatch {
  Method* method;  // of bytecode, in a linked class that the caller keeps loaded
  bool isWatched;
  // Where InstructionReached comes even if the thread is not traced. Offsets in the class file.
  std::vector<uint32_t> marks = {};
};

// A safepoint.
void setWatches(Thread& thread, std::span<const MethodWatch> watches);

// The thread is stopped, or is the caller.
void setTracing(Thread& thread, Tracing tracing);

// Engine::changeMethods, which is just `change` without a compiler.
void changeMethods(Thread& thread, FunctionRef<void(const StoppedWorld&)> change,
                   FunctionRef<bool(const Method&)> isAffected);

// For when exceptions or mounts have become wanted, which the present code does not announce.
void dropAllCode(Thread& thread);

}  // namespace breve
