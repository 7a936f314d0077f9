// The compilers, as the runtime layer sees them.
#pragma once

#include <csignal>

namespace breve::jit {

// Generates the stubs and becomes the VM's Engine. Called before any class is loaded.
void start();

// From the SIGSEGV handler, on an attached thread. True if the fault is a null check in compiled
// code, and `context` now leads to the throw.
bool handleFault(const siginfo_t& signal, void* context);

}  // namespace breve::jit
