// The crossings between C++ and compiled code. Each stub has a frame in the usual form, so the
// chain of frame pointers is never broken.
//
// A stub that calls C++ first stores its frame pointer in ThreadState::compiledExit. If an
// exception is pending afterwards, it asks StubCallbacks::unwind where to go, sets the frame
// pointer, and jumps there.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "jit/assembler/machine_state.h"
#include "jit/assembler/registers.h"

namespace breve {

class Thread;
struct Method;
struct Slot;

}  // namespace breve

namespace breve::jit {

// A Java call's arguments. Those for which no register is left take eight bytes each, in order.
struct Arguments {
  std::array<uint64_t, kGeneralArguments.size()> general;
  std::array<uint64_t, kFloatArgumentCount> floating;
  const uint64_t* stack;
  uint64_t stackCount;  // read only when C++ is the caller
};

struct Results {
  uint64_t general;
  uint64_t floating;
};

struct StubCallbacks {
  // Runs a method that has no code. The result goes to both result registers.
  uint64_t (*interpret)(Thread& thread, Method& method, const Arguments& arguments) noexcept;
  // The frame and the address at which the pending exception is handled.
  ExitFrame (*unwind)(Thread& thread) noexcept;
};

struct Stubs {
  // Calls `code` with `method` in kMethodRegister. Does not restore ThreadState::compiledExit.
  Results (*enterCompiled)(Thread& thread, Method& method, const void* code,
                           const Arguments& arguments);
  // The return address of that call. To jump there needs only the stub's frame pointer.
  const std::byte* returnToEntry;
  // For Method::entry.
  const void* interpreterEntry;
};

Stubs generateStubs(const StubCallbacks& callbacks);

// What ThreadState::compiledExit was when enterCompiled made this frame.
ExitFrame* exitBeforeEntry(const ExitFrame* entryFrame);

enum class Preserve : uint8_t { kNothing, kAllRegisters };

// A stub for MacroAssembler::callRuntime. `function` takes a Thread& and then the arguments, and is
// noexcept. A stub with no arguments may also be reached by a plain call. After generateStubs.
const void* runtimeStub(std::string_view name, const void* function, Preserve preserve);

// The bytes below a stub's frame pointer.
uint32_t stubFrameSize(Preserve preserve);

// Code for enterCompiled that goes on with a frame which has left the stack. Its arguments are
// `context` and the bytes that the frame takes, together with that of a stub of this kind which it
// is taken to have called. `fill` writes both, and returns what that stub is to return.
using FrameFiller = uint64_t (*)(void* context, Slot* slots) noexcept;
const void* resumingStub(FrameFiller fill, Preserve preserve);

// Where a kAllRegisters stub keeps a general register, which it reloads from there.
uint64_t& savedRegister(ExitFrame* stubFrame, Register reg);

// Most C functions take and return only a few integers and pointers. Compiled code calls those
// through one stub, with the arguments still in registers and no frame for linkToNative.
inline constexpr size_t kMostPlainArguments = 4;
using PlainCaller = uint64_t (*)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t function,
                                 Thread& thread);
// To jump to in place of a prologue, with the function and then its arguments as longs.
const void* plainDowncallStub(PlainCaller caller, bool returnsInt);

// The start of what a NativeEntryPoint keeps for the VM.
struct DowncallEntry {
  const void* plainStub;  // null if the call is not plain
};

}  // namespace breve::jit
