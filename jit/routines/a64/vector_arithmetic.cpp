// NEON multiplies no faster than the general registers do.
#include "jit/routines/vector_arithmetic.h"

namespace breve::jit::routines {

bool tryVectorMontgomery(const uint32_t* /*a*/, const uint32_t* /*b*/,
                         std::span<const uint32_t> /*modulus*/, uint64_t /*inverse*/,
                         uint64_t* /*result*/) {
  return false;
}

size_t absorbInVectors(PolyWords& /*words*/, std::span<const uint8_t> /*bytes*/) { return 0; }

}  // namespace breve::jit::routines
