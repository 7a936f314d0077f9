// Decoding AArch64 with Capstone.
#include "jit/assembler/decoder.h"

#include <capstone/capstone.h>
#include <fmt/core.h>

#include <array>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <utility>

#include "jit/assembler/decoding.h"

namespace breve::jit {
namespace {

constexpr uint32_t kLength = 4;

struct Capstone {
  DecoderLibrary library{"libcapstone.so.4", "libcapstone4"};
  decltype(&cs_open) open = library.find<decltype(cs_open)>("cs_open");
  decltype(&cs_close) close = library.find<decltype(cs_close)>("cs_close");
  decltype(&cs_disasm_iter) decode = library.find<decltype(cs_disasm_iter)>("cs_disasm_iter");
};

const Capstone& capstone() {
  static const Capstone loaded;
  return loaded;
}

constexpr uint32_t bitsOf(uint32_t word, uint32_t position, uint32_t width) {
  return word >> position & ((1U << width) - 1);
}

constexpr int64_t signedBitsOf(uint32_t word, uint32_t position, uint32_t width) {
  return static_cast<int32_t>(word << (32 - position - width)) >> (32 - width);
}

// Capstone 4 knows no LSE atomics. These are the ones that the macro assembler emits.
std::string undecodedText(uint32_t word) {
  struct Atomic {
    uint32_t opcode;
    const char* name;
  };
  static constexpr std::array<Atomic, 3> kAtomics = {
      {{0x88e0'fc00, "casal"}, {0xb8e0'8000, "swpal"}, {0xb8e0'0000, "ldaddal"}}};
  constexpr uint32_t kOpcodeMask = 0xbfe0'fc00;
  for (const auto& [opcode, name] : kAtomics) {
    if ((word & kOpcodeMask) != opcode) continue;
    const uint32_t base = bitsOf(word, 5, 5);
    return fmt::format("{0} {1}{2}, {1}{3}, [{4}]", name, bitsOf(word, 30, 1) != 0 ? 'x' : 'w',
                       bitsOf(word, 16, 5), bitsOf(word, 0, 5),
                       base == 31 ? "sp" : fmt::format("x{}", base));
  }
  return fmt::format(".inst {:#010x}", word);
}

class InstructionReader {
 public:
  InstructionReader() {
    if (capstone().open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &handle_) != CS_ERR_OK) {
      throw std::runtime_error("this build of Capstone does not decode AArch64");
    }
  }
  InstructionReader(const InstructionReader&) = delete;
  InstructionReader& operator=(const InstructionReader&) = delete;
  ~InstructionReader() { capstone().close(&handle_); }

  std::string textOf(uint32_t word, uint64_t address) const {
    const auto* bytes = reinterpret_cast<const uint8_t*>(&word);
    size_t size = kLength;
    cs_insn instruction{};
    if (!capstone().decode(handle_, &bytes, &size, &address, &instruction)) {
      return undecodedText(word);
    }
    if (instruction.op_str[0] == '\0') return instruction.mnemonic;
    return fmt::format("{} {}", instruction.mnemonic, instruction.op_str);
  }

 private:
  csh handle_ = 0;
};

std::optional<uint64_t> branchTarget(uint32_t word, uint64_t at) {
  const auto distance = [&](uint32_t position, uint32_t width) {
    return at + signedBitsOf(word, position, width) * kLength;
  };
  if ((word & 0x7c00'0000) == 0x1400'0000) return distance(0, 26);  // b, bl
  if ((word & 0x7e00'0000) == 0x3600'0000) return distance(5, 14);  // tbz
  if ((word & 0x7e00'0000) == 0x3400'0000 || (word & 0xff00'0000) == 0x5400'0000 ||
      (word & 0x3b00'0000) == 0x1800'0000) {
    return distance(5, 19);  // cbz, b.cond, a literal load
  }
  return std::nullopt;
}

// An address or wide constant takes several instructions. This follows one as it is built.
class ConstantTracker {
 public:
  static bool isMovk(uint32_t word) { return (word & 0x7f80'0000) == 0x7280'0000; }

  // The constant that the instruction leaves in a register, or the address that it accesses.
  std::optional<uint64_t> step(uint32_t word, uint64_t at) {
    const uint32_t known = std::exchange(register_, kNoRegister);
    const uint32_t shift = bitsOf(word, 21, 2) * 16;
    const uint64_t piece = uint64_t{bitsOf(word, 5, 16)} << shift;
    if ((word & 0x7f80'0000) == 0x5280'0000) return hold(word, piece);  // movz
    if (isMovk(word) && bitsOf(word, 0, 5) == known) {
      return hold(word, (value_ & ~(uint64_t{0xffff} << shift)) | piece);
    }
    if ((word & 0x9f00'0000) == 0x9000'0000) {  // adrp
      hold(word, ((at >> 12) + signedBitsOf(word, 5, 19) * 4 + bitsOf(word, 29, 2)) << 12);
      return std::nullopt;
    }
    if ((word & 0x3b00'0000) == 0x3900'0000 && bitsOf(word, 5, 5) == known) {  // ldr, str
      return value_ + (bitsOf(word, 10, 12) << bitsOf(word, 30, 2));
    }
    return std::nullopt;
  }

 private:
  static constexpr uint32_t kNoRegister = 32;

  uint64_t hold(uint32_t word, uint64_t value) {
    register_ = bitsOf(word, 0, 5);
    return value_ = value;
  }

  uint32_t register_ = kNoRegister;
  uint64_t value_ = 0;
};

}  // namespace

std::vector<DecodedInstruction> decode(std::span<const std::byte> code, uint64_t address,
                                       Syntax /*syntax*/, AddressNamer nameOf) {
  const auto wordAt = [&](size_t offset) {
    uint32_t word = 0;
    if (offset + kLength <= code.size()) std::memcpy(&word, &code[offset], kLength);
    return word;
  };
  const InstructionReader reader;
  ConstantTracker constants;
  std::vector<DecodedInstruction> decoded;
  for (uint32_t offset = 0; offset + kLength <= code.size(); offset += kLength) {
    const uint32_t word = wordAt(offset);
    std::string text = reader.textOf(word, address + offset);
    if (const auto target = branchTarget(word, address + offset)) {
      text.erase(text.rfind('#'), 1);
      nameAddress(text, *target, nameOf);
    }
    const uint64_t constant = constants.step(word, address + offset).value_or(0);
    if (constant >= kLowestAddress && !ConstantTracker::isMovk(wordAt(offset + kLength))) {
      if (const std::string name = nameOf(constant); !name.empty()) text += "  // " + name;
    }
    decoded.push_back({offset, kLength, std::move(text)});
  }
  return decoded;
}

}  // namespace breve::jit
