// Frames and interrupted threads, as the CPU sees them. Each CPU's folder has the functions.
#pragma once

#include <cstddef>
#include <cstdint>

namespace breve {

// What any frame pointer points at.
struct ExitFrame {
  ExitFrame* caller;
  const std::byte* returnAddress;
};

}  // namespace breve

namespace breve::jit {

// For a signal handler's ucontext_t.
struct MachineState {
  const std::byte* instruction;
  ExitFrame* frame;
  uintptr_t stackPointer;
};
MachineState machineStateOf(const void* context);
// Makes the interrupted code seem to have called `stub`, with that return address.
void simulateCall(void* context, const void* stub, const std::byte* returnAddress);
// Makes it go on after the instruction that faulted. False unless that is a load or a store.
bool skipInstruction(void* context);

}  // namespace breve::jit
