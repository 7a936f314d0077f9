#include <array>
#include <cmath>

#include "jit/routines/definition.h"
#include "vm/execution/arithmetic.h"
#include "vm/library/elementary_functions.h"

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
  constexpr std::string_view kMath = "java/lang/Math";
  static const std::array kRoutines = {
      plain<remainder<float>>({}, "float remainder", {}, kTotal),
      plain<remainder<double>>({}, "double remainder", {}, kTotal),
      plain<fusedMultiplyAdd<float>>(kMath, "fma", "(FFF)F", kTotal),
      plain<fusedMultiplyAdd<double>>(kMath, "fma", "(DDD)D", kTotal),
      plain<java::sin>(kMath, "sin", "(D)D", kTotal),
      plain<java::cos>(kMath, "cos", "(D)D", kTotal),
      plain<java::tan>(kMath, "tan", "(D)D", kTotal),
      plain<java::log>(kMath, "log", "(D)D", kTotal),
      plain<java::exp>(kMath, "exp", "(D)D", kTotal),
      plain<java::pow>(kMath, "pow", "(DD)D", kTotal),
  };
  return kRoutines;
}

}  // namespace routines

const Routine& remainderRoutine(Kind kind) {
  return routines::forMath()[kind == Kind::kFloat ? 0 : 1];
}

}  // namespace breve::jit
