#pragma once

#include <array>
#include <cstdint>

namespace breve::jit::routines {

using Sponge = std::array<uint64_t, 25>;

// Keccak-f[1600]. Neither a branch nor an address depends on the state.
void permute(Sponge& sponge);
void permute(Sponge& first, Sponge& second);

}  // namespace breve::jit::routines
