// The C++ functions behind RuntimeCalls.
#pragma once

namespace breve::jit {

// Gives each its stub. After generateStubs.
void generateRuntimeCalls();

}  // namespace breve::jit
