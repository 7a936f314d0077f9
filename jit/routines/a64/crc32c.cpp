#include <sys/auxv.h>

#include "jit/routines/cpu.h"
#include "jit/routines/scanning.h"

namespace breve::jit::routines {

[[gnu::target("crc")]] std::optional<uint32_t> updateCrc32c(uint32_t state,
                                                            std::span<const uint8_t> bytes) {
  static const bool cpuHasInstruction = (getauxval(AT_HWCAP) & HWCAP_CRC32) != 0;
  if (!cpuHasInstruction) return std::nullopt;
  for (; bytes.size() >= sizeof(uint64_t); bytes = bytes.subspan(sizeof(uint64_t)))
    state = __builtin_arm_crc32cd(state, loadUnaligned<uint64_t>(bytes.data()));
  for (const uint8_t byte : bytes) state = __builtin_arm_crc32cb(state, byte);
  return state;
}

}  // namespace breve::jit::routines
