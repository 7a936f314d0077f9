// Where the arguments and the result of a call between compiled methods go.
#pragma once

#include <cstdint>

#include "jit/assembler/registers.h"
#include "vm/classfile/descriptor.h"
#include "vm/model/slot.h"

namespace breve::jit {

constexpr Register resultRegister(Kind kind) {
  return isFloat(kind) ? kFloatResult : kGeneralResult;
}

// How a value lies in a frame, where a reference is a full address.
constexpr BasicType frameTypeOf(Kind kind) {
  switch (kind) {
    case Kind::kInt: return BasicType::kInt;
    case Kind::kFloat: return BasicType::kFloat;
    case Kind::kDouble: return BasicType::kDouble;
    default: return BasicType::kLong;
  }
}

// A slot's upper half means nothing for an int, but a register's must be zero.
inline uint64_t registerBits(Kind kind, Slot slot) {
  return kind == Kind::kInt ? slot.as<uint32_t>() : slot.bits;
}

struct ArgumentPlace {
  enum class Area : uint8_t { kGeneral, kFloat, kStack };

  Area area;
  uint32_t index;

  constexpr bool isOnStack() const { return area == Area::kStack; }
  constexpr Register reg() const {
    return area == Area::kGeneral ? kGeneralArguments[index]
                                  : static_cast<Register>(kFirstFloatRegister + index);
  }
  constexpr Address inCaller() const { return {kStackPointer, static_cast<int32_t>(8 * index)}; }
  constexpr Address inCallee() const {
    return {kFramePointer, static_cast<int32_t>(16 + 8 * index)};
  }
  constexpr bool operator==(const ArgumentPlace&) const = default;
};

// Gives each argument its place, from the first to the last.
class ArgumentPlacer {
 public:
  constexpr ArgumentPlace next(Kind kind) {
    using enum ArgumentPlace::Area;
    if (isFloat(kind) && floats_ < kFloatArgumentCount) return {kFloat, floats_++};
    if (!isFloat(kind) && generals_ < kGeneralArguments.size()) return {kGeneral, generals_++};
    return {kStack, onStack_++};
  }
  constexpr uint32_t onStack() const { return onStack_; }

 private:
  uint32_t generals_ = 0;
  uint32_t floats_ = 0;
  uint32_t onStack_ = 0;
};

}  // namespace breve::jit
