#include "jit/x64/emitter.h"

#include <cstring>

// The C library has asked the CPU already, and CPUID is slow in a virtual machine.
using _Bool = bool;  // NOLINT(bugprone-reserved-identifier): this header is written in C
#include <sys/platform/x86.h>

namespace breve::jit {

bool encodeField(Field field, std::byte* bytes, int64_t site, int64_t target) {
  if (field == Field::kDistance8) {
    const int64_t distance = target - (site + 1);
    *bytes = static_cast<std::byte>(distance);
    return fitsSigned(distance, 8);
  }
  const auto word = static_cast<int32_t>(field == Field::kAddress32 ? target : target - (site + 4));
  std::memcpy(bytes, &word, sizeof(word));
  return true;
}

void MacroAssembler::Emitter::begin(bool withLongBranches) {
  static const bool cpuHasLevel2 = CPU_FEATURE_ACTIVE(POPCNT) && CPU_FEATURE_ACTIVE(SSE4_1);
  static const bool cpuHasLevel3 = CPU_FEATURE_ACTIVE(AVX) && CPU_FEATURE_ACTIVE(BMI1) &&
                                   CPU_FEATURE_ACTIVE(BMI2) && CPU_FEATURE_ACTIVE(LZCNT);
  buffer.clear();
  addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
  longBranches = withLongBranches;
  hasLevel2 = cpuHasLevel2 && !assemblerSwitches.baselineCpu;
  hasLevel3 = cpuHasLevel3 && hasLevel2;
}

}  // namespace breve::jit
