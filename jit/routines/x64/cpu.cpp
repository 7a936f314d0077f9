#include "jit/routines/cpu.h"

#include "jit/assembler/vector_assembler.h"
#include "jit/assembler/x64/features.h"

namespace breve::jit::routines {

Width vectorWidth() {
  if (VectorAssembler::size() == 0 || !CPU_FEATURE_ACTIVE(FMA)) return Width::kPlain;
  const bool hasWidest = CPU_FEATURE_ACTIVE(AVX512BW) && CPU_FEATURE_ACTIVE(AVX512VL) &&
                         CPU_FEATURE_ACTIVE(AVX512_VBMI) && CPU_FEATURE_ACTIVE(AVX512_IFMA);
  return hasWidest ? Width::kWidest : Width::kWide;
}

bool hasCarrylessMultiply() {
  static const bool kHas = CPU_FEATURE_ACTIVE(PCLMULQDQ);
  return kHas;
}

}  // namespace breve::jit::routines
