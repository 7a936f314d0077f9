#include <array>
#include <cmath>

#include "jit/routines/definition.h"
#include "vm/execution/arithmetic.h"
#include "vm/execution/elementary_functions.h"

namespace breve::jit {
namespace routines {
namespace {

template <typename T>
T fusedMultiplyAdd(T a, T b, T c) {
  return std::fma(a, b, c);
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

}  // namespace

std::span<const Routine> forMath() {
  static const std::array kRoutines = {
      plain<remainder<float>>("float remainder", kTotal),
      plain<remainder<double>>("double remainder", kTotal),
      plain<fusedMultiplyAdd<float>>(KnownMethod::kFloatFma, kTotal),
      plain<fusedMultiplyAdd<double>>(KnownMethod::kDoubleFma, kTotal),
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
