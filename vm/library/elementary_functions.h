// The functions of java.lang.Math that the C library computes in place of StrictMath. They are
// within the one ulp that Math allows, so their last bit may differ from StrictMath's. The VM takes
// these methods for natives, so that every tier gives the same result.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace breve::java {

inline bool isElementaryFunction(std::string_view holder, std::string_view name) {
  constexpr std::array<std::string_view, 6> kNames = {"sin", "cos", "tan", "log", "exp", "pow"};
  return holder == "java/lang/Math" && std::ranges::count(kNames, name) != 0;
}

inline double sin(double x) { return std::sin(x); }
inline double cos(double x) { return std::cos(x); }
inline double tan(double x) { return std::tan(x); }
inline double log(double x) { return std::log(x); }
inline double exp(double x) { return std::exp(x); }

inline double pow(double base, double exponent) {
  if (exponent == 2) return base * base;
  if (exponent == 0) return 1;
  // C gives 1 for these.
  if (std::fabs(base) == 1 && !std::isfinite(exponent)) return NAN;
  return std::pow(base, exponent);
}

}  // namespace breve::java
