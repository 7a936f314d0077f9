// The widths of values and constants, for each CPU's half of the macro assembler.
#pragma once

#include <cstdint>

#include "jit/assembler/operands.h"
#include "vm/model/object.h"

namespace breve::jit {

constexpr bool isWide(Kind kind) { return kind != Kind::kInt && kind != Kind::kFloat; }
constexpr uint32_t bitsIn(Kind kind) { return isWide(kind) ? 64 : 32; }

// A 32-bit constant may be given with either extension.
constexpr int64_t signedValue(Kind kind, int64_t value) {
  return isWide(kind) ? value : static_cast<int32_t>(value);
}
constexpr uint64_t unsignedValue(Kind kind, int64_t value) {
  return isWide(kind) ? static_cast<uint64_t>(value) : static_cast<uint32_t>(value);
}

constexpr int64_t wrappingNegation(int64_t value) {
  return static_cast<int64_t>(-static_cast<uint64_t>(value));
}

constexpr bool fitsSigned(int64_t value, uint32_t bits) {
  return value >= -(int64_t{1} << (bits - 1)) && value < int64_t{1} << (bits - 1);
}
constexpr bool fitsUnsigned(int64_t value, uint32_t bits) {
  return static_cast<uint64_t>(value) >> bits == 0;
}

// The kind of register that holds the type's form in memory.
constexpr Kind storedKind(BasicType type) {
  return sizeShift(type) == 3 ? Kind::kLong : Kind::kInt;
}

// A constant's form in memory, sign-extended.
constexpr int64_t storedConstant(BasicType type, int64_t value) {
  if (type == BasicType::kReference) value >>= referenceShift;
  const uint32_t unusedBits = 64 - (8U << sizeShift(type));
  return value << unusedBits >> unusedBits;
}

}  // namespace breve::jit
