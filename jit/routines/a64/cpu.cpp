#include "jit/routines/cpu.h"

#include <sys/auxv.h>

namespace breve::jit::routines {

Width vectorWidth() { return Width::kPlain; }

bool hasCarrylessMultiply() {
  static const bool kHas = (getauxval(AT_HWCAP) & HWCAP_PMULL) != 0;
  return kHas;
}

}  // namespace breve::jit::routines
