// Decoding x86-64 with Zydis.
#include "jit/assembler/decoder.h"

#include <Zydis/Zydis.h>
#include <fmt/core.h>

#include <array>
#include <optional>

#include "jit/assembler/decoding.h"

namespace breve::jit {
namespace {

struct Zydis {
  DecoderLibrary library{"libZydis.so.4.0", "libzydis4.0"};
  decltype(&ZydisDecoderInit) initDecoder =
      library.find<decltype(ZydisDecoderInit)>("ZydisDecoderInit");
  decltype(&ZydisDecoderDecodeFull) decode =
      library.find<decltype(ZydisDecoderDecodeFull)>("ZydisDecoderDecodeFull");
  decltype(&ZydisCalcAbsoluteAddress) absoluteAddress =
      library.find<decltype(ZydisCalcAbsoluteAddress)>("ZydisCalcAbsoluteAddress");
  decltype(&ZydisFormatterInit) initFormatter =
      library.find<decltype(ZydisFormatterInit)>("ZydisFormatterInit");
  decltype(&ZydisFormatterSetProperty) setProperty =
      library.find<decltype(ZydisFormatterSetProperty)>("ZydisFormatterSetProperty");
  decltype(&ZydisFormatterFormatInstruction) format =
      library.find<decltype(ZydisFormatterFormatInstruction)>("ZydisFormatterFormatInstruction");
};

const Zydis& zydis() {
  static const Zydis loaded;
  return loaded;
}

ZydisFormatter makeFormatter(Syntax syntax) {
  ZydisFormatter formatter;
  zydis().initFormatter(
      &formatter, syntax == Syntax::kAtt ? ZYDIS_FORMATTER_STYLE_ATT : ZYDIS_FORMATTER_STYLE_INTEL);
  zydis().setProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
  zydis().setProperty(&formatter, ZYDIS_FORMATTER_PROP_IMM_SIGNEDNESS, ZYDIS_SIGNEDNESS_AUTO);
  for (const auto padding : {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                             ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_FORMATTER_PROP_IMM_PADDING}) {
    zydis().setProperty(&formatter, padding, ZYDIS_PADDING_DISABLED);
  }
  return formatter;
}

std::optional<uint64_t> addressIn(const ZydisDecodedInstruction& instruction,
                                  const ZydisDecodedOperand& operand, uint64_t at) {
  ZyanU64 address = 0;
  if (ZYAN_SUCCESS(zydis().absoluteAddress(&instruction, &operand, at, &address))) return address;
  if (operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) address = operand.imm.value.u;
  if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) address = operand.mem.disp.value;
  if (static_cast<int64_t>(address) < static_cast<int64_t>(kLowestAddress)) return std::nullopt;
  return address;
}

std::optional<Address> memoryIn(const ZydisDecodedOperand& operand) {
  if (operand.type != ZYDIS_OPERAND_TYPE_MEMORY || operand.mem.index != ZYDIS_REGISTER_NONE ||
      operand.mem.base < ZYDIS_REGISTER_RAX || operand.mem.base > ZYDIS_REGISTER_R15) {
    return std::nullopt;
  }
  return Address{static_cast<Register>(operand.mem.base - ZYDIS_REGISTER_RAX),
                 static_cast<int32_t>(operand.mem.disp.value)};
}

}  // namespace

std::vector<DecodedInstruction> decode(std::span<const std::byte> code, uint64_t address,
                                       Syntax syntax, AddressNamer nameOf) {
  ZydisDecoder decoder;
  zydis().initDecoder(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  const ZydisFormatter formatter = makeFormatter(syntax);

  std::vector<DecodedInstruction> decoded;
  for (uint32_t offset = 0; offset < code.size(); offset += decoded.back().length) {
    ZydisDecodedInstruction instruction;
    std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;
    if (ZYAN_FAILED(zydis().decode(&decoder, &code[offset], code.size() - offset, &instruction,
                                   operands.data()))) {
      decoded.push_back(
          {offset, 1, fmt::format(".byte {:#x}", std::to_integer<int>(code[offset]))});
      continue;
    }
    std::array<char, 256> buffer{};
    zydis().format(&formatter, &instruction, operands.data(), instruction.operand_count_visible,
                   buffer.data(), buffer.size(), address + offset, nullptr);
    std::string text = buffer.data();
    std::optional<Address> memory;
    for (const auto& operand : std::span(operands).first(instruction.operand_count_visible)) {
      if (const auto named = addressIn(instruction, operand, address + offset)) {
        nameAddress(text, *named, nameOf);
      }
      if (!memory) memory = memoryIn(operand);
    }
    decoded.push_back({offset, instruction.length, std::move(text), memory});
  }
  return decoded;
}

}  // namespace breve::jit
