// Comparing and hashing runs of elements, for arrays and strings alike. Both CPUs are
// little-endian. Everything here is inlined, so that it is compiled for its caller's vectors.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace breve::jit::routines {

template <typename T, size_t kLanes>
using Lanes [[gnu::vector_size(kLanes * sizeof(T))]] = T;

template <typename T, size_t kLanes>
struct [[gnu::packed]] UnalignedLanes {
  Lanes<T, kLanes> all;
};

// Not by value, as the way to return a vector depends on the CPU's features.
template <size_t kLanes, typename T>
[[gnu::always_inline]] inline UnalignedLanes<T, kLanes>& lanesAt(const T* first) {
  return *reinterpret_cast<UnalignedLanes<T, kLanes>*>(const_cast<T*>(first));
}

// A bit for each lane of a comparison's result.
template <size_t kLanes>
[[gnu::always_inline]] inline uint64_t bitsOf(const auto& results) {
  using Bits = bool __attribute__((ext_vector_type(kLanes)));
  return __builtin_bit_cast(unsigned _BitInt(kLanes), __builtin_convertvector(results, Bits));
}

template <typename T>
[[gnu::always_inline]] inline T loadUnaligned(const void* place) {
  T value;
  std::memcpy(&value, place, sizeof(value));
  return value;
}

// Whether both runs start at a multiple of eight in their objects, whose padding may then be read.
enum class Start : uint8_t { kAnywhere, kAligned };

// `size` if there is none.
template <Start kStart>
[[gnu::always_inline]] inline size_t firstDifference(const uint8_t* a, const uint8_t* b,
                                                     size_t size) {
  constexpr size_t kBlock = 32;
  constexpr size_t kWord = sizeof(uint64_t);
  size_t i = 0;
  while (i + kBlock <= size &&
         __builtin_reduce_or(lanesAt<kBlock>(a + i).all ^ lanesAt<kBlock>(b + i).all) == 0)
    i += kBlock;
  for (; kStart == Start::kAligned ? i < size : i + kWord <= size; i += kWord) {
    const uint64_t difference = loadUnaligned<uint64_t>(a + i) ^ loadUnaligned<uint64_t>(b + i);
    if (difference != 0) return std::min(size, i + std::countr_zero(difference) / 8);
  }
  while (i < size && a[i] == b[i]) ++i;
  return std::min(i, size);
}

// `hash = 31 * hash + element` for each element. Lane i gathers every kLanes-th from the i-th on.
template <typename T>
[[gnu::always_inline]] inline uint32_t polynomialHash(uint32_t hash, const T* elements,
                                                      size_t count) {
  constexpr size_t kLanes = 32;
  constexpr size_t kFewLanes = 8;
  // 31 to the power of kLanes, and so on down to 1.
  static constexpr auto kPowers = [] {
    std::array<uint32_t, kLanes + 1> powers{};
    powers.back() = 1;
    for (size_t i = kLanes; i-- > 0;) powers[i] = 31 * powers[i + 1];
    return powers;
  }();
  size_t i = 0;
  if (count >= 2 * kLanes) {
    Lanes<uint32_t, kLanes> sums = {};
    for (; i + kLanes <= count; i += kLanes) {
      sums = sums * kPowers[0] +
             __builtin_convertvector(lanesAt<kLanes>(elements + i).all, Lanes<uint32_t, kLanes>);
      hash *= kPowers[0];
    }
    hash += __builtin_reduce_add(sums * lanesAt<kLanes>(&kPowers[1]).all);
  }
  for (; i + kFewLanes <= count; i += kFewLanes) {
    const auto terms =
        __builtin_convertvector(lanesAt<kFewLanes>(elements + i).all, Lanes<uint32_t, kFewLanes>);
    hash = hash * kPowers[kLanes - kFewLanes] +
           __builtin_reduce_add(terms * lanesAt<kFewLanes>(&kPowers[kLanes - kFewLanes + 1]).all);
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (; i < count; ++i) hash = 31 * hash + static_cast<uint32_t>(elements[i]);
  return hash;
}

}  // namespace breve::jit::routines
