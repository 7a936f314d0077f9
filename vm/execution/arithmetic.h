// Java's arithmetic where it differs from that of C++ (JVMS 2.8, 6.5).
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace breve::java {

// The type in which T's arithmetic wraps around.
template <typename T>
using Wrapping =
    std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>, std::type_identity<T>>::type;

template <typename T>
T negate(T value) {
  return static_cast<T>(-static_cast<Wrapping<T>>(value));
}

// An integer divisor is not zero.
template <typename T>
T divide(T left, T right) {
  return std::is_integral_v<T> && right == -1 ? negate(left) : left / right;
}

template <typename T>
T remainder(T left, T right) {
  if constexpr (std::is_integral_v<T>) {
    return right == -1 ? 0 : left % right;
  } else {
    return std::fmod(left, right);
  }
}

template <typename To, typename From>
To convert(From value) {
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(value)) return 0;
    if (value >= -static_cast<From>(Limits::min())) return Limits::max();
    if (value <= static_cast<From>(Limits::min())) return Limits::min();
  }
  return static_cast<To>(value);
}

template <typename T>
int32_t compare(T left, T right, int32_t ifUnordered) {
  if (left < right) return -1;
  if (left > right) return 1;
  return left == right ? 0 : ifUnordered;
}

}  // namespace breve::java
