// Modular multiplication in vectors. Each CPU's folder implements these.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace breve::jit::routines {

// The three numbers have the same even count of ints, the most significant first. `inverse` is
// -1 / modulus in 64 bits. The result is not fully reduced: it takes half as many 64-bit limbs and
// one more, the least significant first. False if the CPU has no faster way for this size.
bool tryVectorMontgomery(const uint32_t* a, const uint32_t* b, std::span<const uint32_t> modulus,
                         uint64_t inverse, uint64_t* result);

// Poly1305's sum, below 2^136, and its key, each with the least significant word first.
struct PolyWords {
  std::array<uint64_t, 3> sum;
  std::array<uint64_t, 2> key;
};

inline constexpr int32_t kLeastForVectorPoly = 384;  // bytes

// Adds some of the first blocks to the sum, perhaps none, and counts their bytes.
size_t absorbInVectors(PolyWords& words, std::span<const uint8_t> bytes);

}  // namespace breve::jit::routines
