#include "jit/assembler/machine_code.h"

#include <algorithm>

#include "jit/assembler/emitter.h"
#include "vm/base/fatal.h"

namespace breve::jit {

void MachineCode::copyTo(std::byte* destination, std::byte* writable) const {
  const int64_t start = nearAddress(destination);
  std::ranges::copy(bytes, writable);
  for (const auto& [site, field, symbol, target] : relocations) {
    if (!encodeField(field, writable + site, start + site,
                     symbol == Symbol::kOwnCode ? start + target : target))
      fatal("an address does not fit its instruction");
  }
  publishInstructions({destination, bytes.size()});
}

}  // namespace breve::jit
