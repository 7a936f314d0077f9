// Montgomery multiplication in vectors. Each CPU's folder implements it.
#pragma once

#include <cstdint>
#include <span>

namespace breve::jit::routines {

// The three numbers have the same even count of ints, the most significant first. `inverse` is
// -1 / modulus in 64 bits. The result is not fully reduced: it takes half as many 64-bit limbs and
// one more, the least significant first. False if the CPU has no faster way for this size.
bool tryVectorMontgomery(const uint32_t* a, const uint32_t* b, std::span<const uint32_t> modulus,
                         uint64_t inverse, uint64_t* result);

}  // namespace breve::jit::routines
