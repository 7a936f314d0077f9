#include "jit/lowering/division.h"

#include <bit>

namespace breve::jit {
namespace {

using enum BinaryOperation;

int widthOf(Kind kind) { return kind == Kind::kInt ? 32 : 64; }

// Adding magnitude - 1 to a negative dividend makes the shift round towards zero.
void divideByPowerOfTwo(MacroAssembler& code, const Division& division, int exponent,
                        Register quotient) {
  const Kind kind = division.kind;
  code.binary(kShiftRight, kind, quotient, division.dividend, widthOf(kind) - 1);
  code.binary(kShiftRightUnsigned, kind, quotient, quotient, widthOf(kind) - exponent);
  code.binary(kAdd, kind, quotient, quotient, division.dividend);
  code.binary(kShiftRight, kind, quotient, quotient, exponent);
}

// Granlund and Montgomery, "Division by Invariant Integers using Multiplication", section 5: with
// l = ceil(log2 d) and m = floor(2^(width - 1 + l) / d) + 1, n / d is the floor of
// m * n / 2^(width - 1 + l), plus one if n is negative.
void divideByMultiplying(MacroAssembler& code, const Division& division, uint64_t magnitude,
                         Register quotient, Register temporary) {
  const Kind kind = division.kind;
  const int exponent = widthOf(kind) - 1 + std::bit_width(magnitude);
  const auto multiplier = static_cast<int64_t>((__uint128_t{1} << exponent) / magnitude + 1);
  if (kind == Kind::kInt) {
    code.convert(Kind::kInt, Kind::kLong, quotient, division.dividend);
    code.binary(kMultiply, Kind::kLong, quotient, quotient, multiplier);
    code.binary(kShiftRight, Kind::kLong, quotient, quotient, exponent);
  } else {
    // m is at least 2^63, so the signed product lacks n * 2^64.
    code.binary(kMultiplyHigh, kind, quotient, division.dividend, multiplier);
    code.binary(kAdd, kind, quotient, quotient, division.dividend);
    code.binary(kShiftRight, kind, quotient, quotient, exponent - 64);
  }
  code.binary(kShiftRightUnsigned, kind, temporary, division.dividend, widthOf(kind) - 1);
  code.binary(kAdd, kind, quotient, quotient, temporary);
}

}  // namespace

void emitDivisionByConstant(MacroAssembler& code, const Division& division, Register result,
                            Register temporary) {
  const Kind kind = division.kind;
  const auto bits = static_cast<uint64_t>(division.divisor);
  const uint64_t magnitude = division.divisor < 0 ? -bits : bits;
  const bool isPowerOfTwo = std::has_single_bit(magnitude);
  if (magnitude == 1) {
    code.move(kind, result, division.dividend);
  } else if (isPowerOfTwo) {
    divideByPowerOfTwo(code, division, std::countr_zero(magnitude), result);
  } else {
    divideByMultiplying(code, division, magnitude, result, temporary);
  }

  if (division.wantsRemainder) {
    const int64_t factor =
        isPowerOfTwo ? std::countr_zero(magnitude) : static_cast<int64_t>(magnitude);
    code.binary(isPowerOfTwo ? kShiftLeft : kMultiply, kind, result, result, factor);
    code.binary(kSubtract, kind, result, division.dividend, result);
  } else if (division.divisor < 0) {
    code.unary(UnaryOperation::kNegate, kind, result, result);
  }
}

}  // namespace breve::jit
