// Machine code as text. The decoder's library is loaded at first use, never in an ordinary run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jit/assembler/operands.h"
#include "vm/base/function_ref.h"

namespace breve::jit {

enum class Syntax : uint8_t { kIntel, kAtt };  // x86-64 only

struct DecodedInstruction {
  uint32_t offset;
  uint32_t length;
  std::string text;
  std::optional<Address> memory = {};  // an operand that is a register plus an offset; x86-64 only
};

// Gives the name of a branch target, absolute address or wide constant, or nothing.
using AddressNamer = FunctionRef<std::string(uint64_t address)>;

// `code` runs, or ran, at `address`. Throws std::runtime_error if the library is not installed.
std::vector<DecodedInstruction> decode(std::span<const std::byte> code, uint64_t address,
                                       Syntax syntax, AddressNamer nameOf);

}  // namespace breve::jit
