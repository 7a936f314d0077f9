// With AVX-512's multiplication of 52-bit digits. Lane i gathers every eighth block from the i-th
// on, by the key's eighth power, and is at last multiplied by the power 8 - i.
#include <immintrin.h>

#include "jit/routines/cpu.h"
#include "jit/routines/vector_arithmetic.h"

namespace breve::jit::routines {
namespace {

using Wide = unsigned __int128;
using Words = __v8du;

constexpr int kDigitBits = 44;
constexpr int kTopBits = 130 - 2 * kDigitBits;
constexpr uint64_t kDigitMask = (uint64_t{1} << kDigitBits) - 1;
constexpr size_t kStepBytes = size_t{8} * 16;

// Eight numbers modulo 2^130 - 5, as three digits that may each have a few bits too many.
using Numbers = std::array<Words, 3>;

[[BREVE_WIDEST, gnu::always_inline]] inline Numbers split(Words low, Words high, Words top) {
  return {low & kDigitMask, (low >> kDigitBits | high << (64 - kDigitBits)) & kDigitMask,
          high >> (2 * kDigitBits - 64) | top << (128 - 2 * kDigitBits)};
}

[[BREVE_WIDEST, gnu::always_inline]] inline Numbers multiply(const Numbers& a, const Numbers& b) {
  constexpr uint64_t kWrap = 5 << (kDigitBits - kTopBits);  // what 2^132 is
  constexpr int kHighShift = 52 - kDigitBits;
  Numbers lows{};
  Numbers highs{};
#pragma unroll
  for (int i = 0; i < 3; ++i) {
#pragma unroll
    for (int j = 0; j < 3; ++j) {
      const Words factor = i + j < 3 ? b[j] : b[j] * kWrap;
      lows[(i + j) % 3] = _mm512_madd52lo_epu64(lows[(i + j) % 3], a[i], factor);
      highs[(i + j) % 3] = _mm512_madd52hi_epu64(highs[(i + j) % 3], a[i], factor);
    }
  }
  // With digits below 2^46, each of these carries is below 2^54, and each of the next below 2^12.
  const Numbers once = {
      (lows[0] & kDigitMask) + 5 * ((lows[2] >> kTopBits) + (highs[2] << (52 - kTopBits))),
      (lows[1] & kDigitMask) + (lows[0] >> kDigitBits) + (highs[0] << kHighShift),
      (lows[2] & kDigitMask >> 2) + (lows[1] >> kDigitBits) + (highs[1] << kHighShift)};
  return {(once[0] & kDigitMask) + 5 * (once[2] >> kTopBits),
          (once[1] & kDigitMask) + (once[0] >> kDigitBits),
          (once[2] & kDigitMask >> 2) + (once[1] >> kDigitBits)};
}

[[BREVE_WIDEST, gnu::always_inline]] inline Numbers withBlocks(const Numbers& sums,
                                                               const uint8_t* blocks) {
  const Words first = _mm512_loadu_si512(blocks);
  const Words second = _mm512_loadu_si512(blocks + sizeof(Words));
  const Numbers terms =
      split(__builtin_shufflevector(first, second, 0, 2, 4, 6, 8, 10, 12, 14),
            __builtin_shufflevector(first, second, 1, 3, 5, 7, 9, 11, 13, 15), Words{} + 1);
  return {sums[0] + terms[0], sums[1] + terms[1], sums[2] + terms[2]};
}

[[BREVE_WIDEST, gnu::always_inline]] inline Numbers firstLaneOf(const Numbers& numbers) {
  return {Words{} + numbers[0][0], Words{} + numbers[1][0], Words{} + numbers[2][0]};
}

[[BREVE_WIDEST]] void absorb(PolyWords& words, const uint8_t* blocks, size_t steps) {
  // Each round doubles the highest power, which is in the first lane.
  Numbers powers = split(Words{} + words.key[0], Words{} + words.key[1], Words{});
  for (const __mmask8 raised : {0b0101'0101, 0b0011'0011, 0b0000'1111}) {
    const Numbers products = multiply(powers, firstLaneOf(powers));
    for (int i = 0; i < 3; ++i) powers[i] = _mm512_mask_mov_epi64(powers[i], raised, products[i]);
  }
  const Numbers eighth = firstLaneOf(powers);
  Numbers sums = split(Words{words.sum[0]}, Words{words.sum[1]}, Words{words.sum[2]});
  for (; steps > 1; --steps, blocks += kStepBytes)
    sums = multiply(withBlocks(sums, blocks), eighth);
  sums = multiply(withBlocks(sums, blocks), powers);
  const Wide lower =
      __builtin_reduce_add(sums[0]) + (Wide{__builtin_reduce_add(sums[1])} << kDigitBits);
  const Wide upper = (lower >> 64) + (Wide{__builtin_reduce_add(sums[2])} << (2 * kDigitBits - 64));
  words.sum = {static_cast<uint64_t>(lower), static_cast<uint64_t>(upper),
               static_cast<uint64_t>(upper >> 64)};
}

}  // namespace

size_t absorbInVectors(PolyWords& words, std::span<const uint8_t> bytes) {
  static const bool kCan = vectorWidth() == Width::kWidest;
  const size_t steps = kCan ? bytes.size() / kStepBytes : 0;
  if (steps != 0) absorb(words, bytes.data(), steps);
  return steps * kStepBytes;
}

}  // namespace breve::jit::routines
