// Nettle already uses this CPU's widest vectors.
#include "jit/routines/bulk_ciphers.h"

namespace breve::jit::routines {

bool tryBulkAes(AesMode /*mode*/, std::span<const uint32_t> /*roundKeys*/, const uint8_t* /*start*/,
                Transfer /*transfer*/) {
  return false;
}

bool tryBulkGhash(const uint8_t* /*subkey*/, uint8_t* /*state*/,
                  std::span<const uint8_t> /*blocks*/) {
  return false;
}

bool tryBulkChaCha(const uint32_t* /*state*/, Transfer /*transfer*/, uint8_t* /*lastBlock*/) {
  return false;
}

}  // namespace breve::jit::routines
