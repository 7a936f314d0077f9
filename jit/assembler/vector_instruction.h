// One operation on the lanes of float registers, in terms that all CPUs share. No CPU has all of
// them: VectorAssembler::has tells, and the optimizer's VectorComposer makes up for the rest.
//
// A vector lies in the lowest bytes of its register, and the bytes above it may hold anything. A
// mask is a vector whose lanes are all ones or all zeros. Its "bits" are a long with one bit for
// each lane, the first lane's lowest.
#pragma once

#include <algorithm>
#include <cstdint>

#include "jit/assembler/operands.h"

namespace breve::jit {

enum class VectorOperation : uint8_t {
  // Of two vectors, lane by lane, with Java's meaning.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kMinimum,
  kMaximum,
  kMinimumUnsigned,
  kMaximumUnsigned,
  kAddSaturating,
  kSubtractSaturating,
  kAddSaturatingUnsigned,
  kSubtractSaturatingUnsigned,
  kAnd,
  kOr,
  kXor,
  // Each distance is below the lane's width.
  kShiftLeft,
  kShiftRight,
  kShiftRightUnsigned,
  // Of floats: the second operand if they are equal or unordered.
  kPlainMinimum,
  kPlainMaximum,
  kMultiplyLowHalves,  // of longs, unsigned

  // Of one vector. These three shift by `distance`, which is above zero and below the lane's width.
  kShiftAllLeft,
  kShiftAllRight,
  kShiftAllRightUnsigned,
  kAbsolute,
  kSquareRoot,
  kBitCount,
  kLeadingZeros,
  kConvert,     // from lanes of type `from`, as Java casts; from chars, to widen without the sign
  kWidenBytes,  // without the sign
  kTruncate,    // from floats to integers; the least integer for whatever does not fit
  kMoveDown,    // by `distance` bytes, a power of two: the second such part becomes the first
  kSwapHalves,  // of 32 bytes

  kAddProduct,  // the first plus the product of the other two, rounded once

  // Gives the mask of `condition`. Of the conditions on floats, only kNotEqual holds for a NaN.
  kCompare,
  kSelect,            // by a mask: the second operand's lane where it is set, or else the third's
  kCompareAndSelect,  // compares two operands, and selects from two more
  kCompareToBits,
  kMaskToBits,  // those beyond the lanes may be anything, if the vector is under 16 bytes
  kBitsToMask,

  kPermute,          // the first operand's lanes, at the indices in the second, which are in range
  kPermuteInHalves,  // the same in each 16 bytes by itself; indices are below 128, and wrap around
  kCompress,         // by the bits in the second operand: the chosen lanes, and then zeros
  kExpand,           // the reverse

  kZero,
  kLaneNumbers,  // 0, 1, 2 and so on, as bytes
  kBroadcast,    // of the lowest bits of a register of either class
  kFirstLane,    // to a register of either class; above a byte or a short come other lanes' bits
};

struct VectorShape {
  BasicType lane = BasicType::kVoid;  // a byte, short, int, long, float or double
  uint8_t lanes = 0;                  // a power of two

  constexpr uint32_t bytes() const { return uint32_t{lanes} << sizeShift(lane); }
  constexpr uint32_t laneBits() const { return 8U << sizeShift(lane); }
  constexpr bool isOfFloats() const { return isFloat(kindOf(lane)); }
  // As many lanes of another type.
  constexpr VectorShape with(BasicType other) const { return {other, lanes}; }
  // As many bytes in lanes of another type, or one lane if that is more.
  constexpr VectorShape viewedAs(BasicType other) const {
    constexpr uint32_t kTooManyForAnyCpu = 128;
    return {other,
            static_cast<uint8_t>(std::clamp(bytes() >> sizeShift(other), 1U, kTooManyForAnyCpu))};
  }
  constexpr VectorShape integral() const { return with(integerOfShift(sizeShift(lane))); }
  constexpr bool operator==(const VectorShape&) const = default;

  static constexpr BasicType integerOfShift(uint32_t shift) {
    return static_cast<BasicType>(static_cast<uint32_t>(BasicType::kByte) + shift);
  }
};

struct VectorInstruction {
  VectorOperation operation;
  VectorShape shape;  // of the result, or else of the operands
  BasicType from = BasicType::kVoid;
  Condition condition = Condition::kEqual;
  uint8_t distance = 0;

  constexpr bool operator==(const VectorInstruction&) const = default;
};

}  // namespace breve::jit
