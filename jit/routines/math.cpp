#include <array>
#include <bit>
#include <cmath>

#include "jit/routines/definition.h"
#include "vm/execution/arithmetic.h"
#include "vm/execution/elementary_functions.h"

namespace breve::jit {
namespace routines {
namespace {

template <typename T>
T fusedMultiplyAdd(T a, T b, T c) {
  return __builtin_elementwise_fma(a, b, c);
}

// The C library's fmod may take a step for each bit of the quotient. Scripting languages keep their
// integers in doubles.
template <typename T>
T remainder(T dividend, T divisor) {
  constexpr T kLimit = 0x1p63;
  if (std::fabs(dividend) < kLimit && std::fabs(divisor) < kLimit) {
    const auto wholeDividend = static_cast<int64_t>(dividend);
    const auto wholeDivisor = static_cast<int64_t>(divisor);
    if (wholeDivisor != 0 && static_cast<T>(wholeDividend) == dividend &&
        static_cast<T>(wholeDivisor) == divisor)
      return std::copysign(static_cast<T>(wholeDividend % wholeDivisor), dividend);
  }
  return java::remainder(dividend, divisor);
}

// To pack the mask's ones at the low end, each moves down by the number of zeros below it. Element
// i has the ones that move by 2^i, where they are after the shorter moves.
template <typename T>
auto movesOf(T mask) {
  std::array<T, std::countr_zero(8 * sizeof(T))> moves;
  T zeros = ~mask << 1;
#pragma unroll
  for (size_t i = 0; i < moves.size(); ++i) {
    T isOdd = zeros;
    for (size_t j = 0; j < moves.size(); ++j) isOdd ^= isOdd << (1 << j);
    moves[i] = mask & isOdd;
    mask = (mask ^ moves[i]) | moves[i] >> (1 << i);
    zeros &= ~isOdd;
  }
  return moves;
}

template <typename T>
uint64_t compressBits(T bits, T mask) {
  const auto moves = movesOf(mask);
  bits &= mask;
  for (size_t i = 0; i < moves.size(); ++i)
    bits = (bits & ~moves[i]) | (bits & moves[i]) >> (1 << i);
  return bits;
}

template <typename T>
uint64_t expandBits(T bits, T mask) {
  const auto moves = movesOf(mask);
  for (size_t i = moves.size(); i-- > 0;) bits = (bits & ~moves[i]) | (bits << (1 << i) & moves[i]);
  return bits & mask;
}

#if defined(__x86_64__)
template <typename T>
[[gnu::target("bmi2")]] uint64_t compressBitsAtOnce(T bits, T mask) {
  return __builtin_ia32_pext_di(bits, mask);
}
template <typename T>
[[gnu::target("bmi2")]] uint64_t expandBitsAtOnce(T bits, T mask) {
  return __builtin_ia32_pdep_di(bits, mask);
}
#else
template <typename T>
constexpr auto compressBitsAtOnce = compressBits<T>;
template <typename T>
constexpr auto expandBitsAtOnce = expandBits<T>;
#endif

}  // namespace

std::span<const Routine> forMath() {
  static const std::array kRoutines = {
      plain<remainder<float>>("float remainder", kTotal),
      plain<remainder<double>>("double remainder", kTotal),
      vectorized<fusedMultiplyAdd<float>>(KnownMethod::kFloatFma, kTotal),
      vectorized<fusedMultiplyAdd<double>>(KnownMethod::kDoubleFma, kTotal),
      vectorized<compressBits<uint32_t>, compressBitsAtOnce<uint32_t>>(KnownMethod::kCompressInt,
                                                                       kTotal),
      vectorized<compressBits<uint64_t>, compressBitsAtOnce<uint64_t>>(KnownMethod::kCompressLong,
                                                                       kTotal),
      vectorized<expandBits<uint32_t>, expandBitsAtOnce<uint32_t>>(KnownMethod::kExpandInt, kTotal),
      vectorized<expandBits<uint64_t>, expandBitsAtOnce<uint64_t>>(KnownMethod::kExpandLong,
                                                                   kTotal),
      plain<java::sin>(KnownMethod::kSin, kTotal),
      plain<java::cos>(KnownMethod::kCos, kTotal),
      plain<java::tan>(KnownMethod::kTan, kTotal),
      plain<java::log>(KnownMethod::kLog, kTotal),
      plain<java::log10>(KnownMethod::kLog10, kTotal),
      plain<java::exp>(KnownMethod::kExp, kTotal),
      plain<java::pow>(KnownMethod::kPow, kTotal),
  };
  return kRoutines;
}

}  // namespace routines

const Routine& remainderRoutine(Kind kind) {
  return routines::forMath()[kind == Kind::kFloat ? 0 : 1];
}

}  // namespace breve::jit
