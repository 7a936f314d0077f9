#include "jit/routines/cpu.h"
#include "jit/routines/scanning.h"

using _Bool = bool;  // NOLINT(bugprone-reserved-identifier): this header is written in C
#include <sys/platform/x86.h>

namespace breve::jit::routines {

bool hasWideVectors() {
  return CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2);
}

[[gnu::target("crc32")]] std::optional<uint32_t> updateCrc32c(uint32_t state,
                                                              std::span<const uint8_t> bytes) {
  static const bool cpuHasInstruction = CPU_FEATURE_ACTIVE(SSE4_2);
  if (!cpuHasInstruction) return std::nullopt;
  uint64_t wide = state;
  for (; bytes.size() >= sizeof(wide); bytes = bytes.subspan(sizeof(wide)))
    wide = __builtin_ia32_crc32di(wide, loadUnaligned<uint64_t>(bytes.data()));
  state = static_cast<uint32_t>(wide);
  for (const uint8_t byte : bytes) state = __builtin_ia32_crc32qi(state, byte);
  return state;
}

}  // namespace breve::jit::routines
