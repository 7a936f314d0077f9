// The functions of java.lang.Math that the C library computes in place of StrictMath. They are
// within the one ulp that Math allows, so their last bit may differ from StrictMath's. The VM takes
// these methods for natives, so that every tier gives the same result.
#pragma once

#include <cmath>

namespace breve::java {

// glibc reduces a huge angle to within about 2^-90 of its remainder by pi/2. That is too coarse
// where the remainder is tiny, which shows in a result that is tiny or, for tan, huge. Those few
// angles go to the slower function for long double, whose reduction is exact enough for any.
[[gnu::noinline]] inline double ofHugeAngle(double x, double (*usual)(double),
                                            long double (*precise)(long double)) {
  constexpr double kTinyRemainder = 0x1p-20;
  const double result = usual(x);
  const double size = std::fabs(result);
  const bool isDoubtful = size < kTinyRemainder || size > 1 / kTinyRemainder;
  return isDoubtful ? static_cast<double>(precise(x)) : result;
}

inline bool isHugeAngle(double x) { return std::fabs(x) > 0x1p26; }

inline double sin(double x) { return isHugeAngle(x) ? ofHugeAngle(x, ::sin, ::sinl) : ::sin(x); }
inline double cos(double x) { return isHugeAngle(x) ? ofHugeAngle(x, ::cos, ::cosl) : ::cos(x); }
inline double tan(double x) { return isHugeAngle(x) ? ofHugeAngle(x, ::tan, ::tanl) : ::tan(x); }
inline double log(double x) { return std::log(x); }
inline double log10(double x) { return std::log10(x); }
inline double exp(double x) { return std::exp(x); }

// A product is rounded more exactly than C's pow, which could therefore pass the square on its way
// there. Math.pow must be semi-monotonic.
[[gnu::noinline]] inline double powBesideSquare(double base, double exponent) {
  const double square = base * base;
  const double result = std::pow(base, exponent);
  const bool belongsAbove = (std::fabs(base) > 1) == (exponent > 2);
  return (belongsAbove ? result < square : result > square) ? square : result;
}

inline double pow(double base, double exponent) {
  if (exponent == 2) return base * base;
  if (std::fabs(exponent - 2) < 0x1p-32) return powBesideSquare(base, exponent);
  if (exponent == 0) return 1;
  // C gives 1 for these.
  if (std::fabs(base) == 1 && !std::isfinite(exponent)) return NAN;
  return std::pow(base, exponent);
}

}  // namespace breve::java
