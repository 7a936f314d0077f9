// What compiled code calls when it needs the VM. Each function learns its method and instruction
// from its return address.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "jit/assembler/macro_assembler.h"
#include "jit/code/stubs.h"

namespace breve {
class LibraryClass;
}

namespace breve::jit {

// The operand of an instruction that was not resolved when it was compiled. While `value` is zero,
// the code asks the runtime, which fills it in once the instruction has proved hot and needs no
// more checks.
struct Cell {
  // A field's offset or address, a Class, a Method, or the place of a constant.
  std::atomic<uint32_t> value;
  std::atomic<uint32_t> isVolatile;
  std::atomic<uint32_t> uses;
};

// For an exception that an instruction raises. Both stubs take the same arguments.
struct FailureStubs {
  const LibraryClass* type;
  const void* make;  // returns the exception
  const void* raise;
};

// Stubs for MacroAssembler::callRuntime, with their arguments.
struct RuntimeCalls {
  // These keep every register.
  const void* checkStack;
  const void* resolve;            // Cell; returns what its value is or will be
  const void* loadConstant;       // Cell or null; returns the constant
  const void* allocate;           // Cell or null, and an array's length
  const void* allocateOfClass;    // Class, and an array's length
  const void* allocateMany;       // the address of the lengths
  const void* registerFinalizer;  // object
  const void* enterMonitor;       // object
  const void* exitMonitor;        // object
  const void* isSubtype;          // Class, Class; needs no site

  // Each of these may finish the frame that calls it.
  const void* tierUp;
  const void* deoptimize;
  const void* deoptimizeOnReturn;
  const void* stress;
  void* stressCountdown;  // a near int

  const void* callNative;  // Method, the address of its arguments

  const void* throwObject;  // exception or null
  FailureStubs nullPointer;
  FailureStubs divisionByZero;
  FailureStubs badIndex;              // array, index
  FailureStubs badCast;               // object, Class
  FailureStubs badElement;            // value
  const void* throwNotImplemented;    // Class, interface
  const void* throwRejectedReceiver;  // after the dispatch stub's slow path found no target

  const void* dispatch;  // see generateDispatchStub
};

struct RuntimeCall {
  const void* stub;
  std::optional<Operand> first = {};
  std::optional<Operand> second = {};
  Register result = Register::kNone;
};

// Returns the offset of the return address.
uint32_t emitRuntimeCall(MacroAssembler& code, const RuntimeCall& call);

const RuntimeCalls& runtimeCalls();
// For the engine, as it starts.
void setRuntimeCalls(const RuntimeCalls& generated);

}  // namespace breve::jit
