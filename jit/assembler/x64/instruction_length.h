// How long an instruction is that has faulted. A fault must be survived without the disassembler,
// which may not be installed.
#pragma once

#include <cstddef>

namespace breve::jit {

// For an instruction that names memory with a ModRM byte, as every load and store of the compilers
// and of Unsafe's methods does. Zero for others, and for AVX-512. Reads no byte beyond it.
size_t lengthOfMemoryAccess(const std::byte* instruction);

}  // namespace breve::jit
