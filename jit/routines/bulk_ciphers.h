// Ciphers in the CPU's widest vectors, from a library that takes longer than Nettle to begin a call
// and is then several times as fast. Each CPU's folder implements these. Each returns false, having
// done nothing, if the input is too short to gain by it or there is no such library.
#pragma once

#include <cstdint>
#include <span>

#include "jit/routines/secrets.h"

namespace breve::jit::routines {

enum class AesMode : uint8_t { kEcbEncrypt, kEcbDecrypt, kCbcDecrypt, kCounter };

// Of whole blocks. The round keys are aligned to 16 bytes and in the order of their use. `start` is
// CBC's previous block, or a counter whose last 32 bits do not wrap, or null for ECB. It is not
// updated.
bool tryBulkAes(AesMode mode, std::span<const uint32_t> roundKeys, const uint8_t* start,
                Transfer transfer);

// Of whole blocks. The subkey and the state are a block each.
bool tryBulkGhash(const uint8_t* subkey, uint8_t* state, std::span<const uint8_t> blocks);

// From the 16 words of RFC 8439's state, whose counter does not wrap and is not updated. If the
// input ends within a block, the rest of that block's key stream goes to its place in `lastBlock`.
bool tryBulkChaCha(const uint32_t* state, Transfer transfer, uint8_t* lastBlock);

}  // namespace breve::jit::routines
