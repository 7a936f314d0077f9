// One local variable or operand. A long or double lies whole in the first of its two slots, and a
// reference is a full address. Of an int or float, only the low half has meaning.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace breve {

struct Object;

struct Slot {
  uint64_t bits = 0;

  // T is bool, an integer, float, double or a pointer to an Object.
  template <typename T>
  static Slot of(T value) {
    if constexpr (sizeof(T) == sizeof(bits)) {
      return {std::bit_cast<uint64_t>(value)};
    } else if constexpr (std::is_same_v<T, float>) {
      return {std::bit_cast<uint32_t>(value)};
    } else {
      return {static_cast<uint32_t>(static_cast<int32_t>(value))};
    }
  }

  template <typename T>
  T as() const {
    if constexpr (sizeof(T) == sizeof(bits)) {
      return std::bit_cast<T>(bits);
    } else if constexpr (std::is_same_v<T, float>) {
      return std::bit_cast<float>(static_cast<uint32_t>(bits));
    } else {
      return static_cast<T>(static_cast<int32_t>(bits));
    }
  }

  // The slot as a place that the collector updates.
  Object*& reference() { return reinterpret_cast<Object*&>(bits); }
};

}  // namespace breve
