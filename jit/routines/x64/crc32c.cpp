#include "jit/assembler/x64/features.h"
#include "jit/routines/cpu.h"
#include "jit/routines/scanning.h"

namespace breve::jit::routines {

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
