// What the opcodes for constants, arithmetic and elements mean, in the macro assembler's terms.
#pragma once

#include <array>
#include <bit>

#include "jit/assembler/macro_assembler.h"
#include "vm/classfile/instruction.h"

namespace breve::jit {

// For aconst_null to sipush: the bits, those of an int or float sign-extended.
inline int64_t constantOf(const Instruction& instruction) {
  using enum Opcode;
  const Opcode opcode = instruction.opcode();
  if (opcode == kSipush) return instruction.s16(1);
  if (opcode == kBipush) return static_cast<int8_t>(instruction.u8(1));
  if (opcode >= kDconst0) return std::bit_cast<int64_t>(static_cast<double>(opcode - kDconst0));
  if (opcode >= kFconst0) return std::bit_cast<int32_t>(static_cast<float>(opcode - kFconst0));
  if (opcode >= kLconst0) return opcode - kLconst0;
  return opcode == kAconstNull ? 0 : opcode - kIconst0;
}

// For the loads and stores of elements.
constexpr BasicType elementTypeOf(Opcode opcode) {
  using enum BasicType;
  constexpr std::array kTypes = {kInt, kLong, kFloat, kDouble, kReference, kByte, kChar, kShort};
  return kTypes[opcode - (opcode >= Opcode::kIastore ? Opcode::kIastore : Opcode::kIaload)];
}

struct Arithmetic {
  enum class Family : uint8_t { kBinary, kNegate, kConvert, kNarrow, kCompare };

  Family family;
  Kind kind;  // of the first operand
  BinaryOperation operation = {};
  Kind result = Kind::kInt;  // of a conversion
  BasicType narrowed = BasicType::kInt;
  int ifUnordered = 0;
};

// For iadd to dcmpg, but for iinc.
constexpr Arithmetic arithmeticOf(Opcode opcode) {
  using enum Opcode;
  using enum Arithmetic::Family;
  if (opcode <= kDneg) {
    const auto kind = static_cast<Kind>((opcode - kIadd) % 4);
    if (opcode >= kIneg) return {kNegate, kind};
    return {kBinary, kind, static_cast<BinaryOperation>((opcode - kIadd) / 4)};
  }
  if (opcode <= kLxor) {
    const int family = static_cast<int>(BinaryOperation::kShiftLeft) + (opcode - kIshl) / 2;
    return {kBinary, static_cast<Kind>((opcode - kIshl) % 2), static_cast<BinaryOperation>(family)};
  }
  if (opcode <= kD2f) {
    const int from = (opcode - kI2l) / 3;
    const int other = (opcode - kI2l) % 3;
    return {.family = kConvert,
            .kind = static_cast<Kind>(from),
            .result = static_cast<Kind>(other < from ? other : other + 1)};
  }
  if (opcode <= kI2s) {
    constexpr std::array kNarrowed = {BasicType::kByte, BasicType::kChar, BasicType::kShort};
    return {.family = kNarrow, .kind = Kind::kInt, .narrowed = kNarrowed[opcode - kI2b]};
  }
  if (opcode == kLcmp) return {kCompare, Kind::kLong};
  return {.family = kCompare,
          .kind = opcode <= kFcmpg ? Kind::kFloat : Kind::kDouble,
          .ifUnordered = opcode == kFcmpl || opcode == kDcmpl ? -1 : 1};
}

}  // namespace breve::jit
