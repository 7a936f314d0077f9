// With AVX-512's multiplication of 52-bit digits, eight to a vector. Each step adds one digit of b
// times a, then the multiple of the modulus that clears the lowest digit, and drops that digit. The
// lanes have 12 bits to spare, so carries wait until the end.
#include <immintrin.h>

#include <algorithm>
#include <array>
#include <utility>

#include "jit/routines/cpu.h"
#include "jit/routines/vector_arithmetic.h"

namespace breve::jit::routines {
namespace {

using Wide = unsigned __int128;

constexpr int kDigitBits = 52;
constexpr uint64_t kDigitMask = (uint64_t{1} << kDigitBits) - 1;
constexpr int kLanes = 8;
constexpr int kMostVectors = 10;  // three times as many fit in the registers
constexpr size_t kLeastInts = 16;

// Eight digits of the number, from the bit `start`. Bits outside the number are zero.
[[BREVE_WIDEST, gnu::always_inline]] inline __m512i digitsAt(const uint32_t* ints, int count,
                                                             int start) {
  // The 16 ints from the one that holds that bit. In memory that one is the last.
  const int lowest = count - 1 - (start >> 5) - 15;
  const __m512i places =
      _mm512_add_epi32(_mm512_set1_epi32(lowest),
                       _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
  const __m512i window = _mm512_maskz_loadu_epi32(
      _mm512_cmplt_epu32_mask(places, _mm512_set1_epi32(count)), ints + lowest);
  const __m512i firstBits = _mm512_add_epi64(
      _mm512_set1_epi64(start & 31), _mm512_setr_epi64(0, 52, 104, 156, 208, 260, 312, 364));
  const __m512i firstBytes = _mm512_shuffle_epi8(_mm512_srli_epi64(firstBits, 3),
                                                 _mm512_set4_epi32(0x08080808, 0x08080808, 0, 0));
  const __m512i bytes = _mm512_add_epi8(firstBytes, _mm512_set1_epi64(0x0706'0504'0302'0100));
  const __m512i gathered =
      _mm512_permutexvar_epi8(_mm512_xor_si512(bytes, _mm512_set1_epi8(0x3c)), window);
  return _mm512_and_si512(
      _mm512_srlv_epi64(gathered, _mm512_and_si512(firstBits, _mm512_set1_epi64(7))),
      _mm512_set1_epi64(kDigitMask));
}

int digitsFor(size_t ints) { return static_cast<int>(32 * ints + kDigitBits - 1) / kDigitBits; }

template <int kVectors>
[[BREVE_WIDEST]] void multiply(const uint32_t* aInts, const uint32_t* bInts,
                               std::span<const uint32_t> modulus, uint64_t inverse,
                               uint64_t* result) {
  const auto count = static_cast<int>(modulus.size());
  const int steps = digitsFor(count);
  // The steps divide by this many bits too much, so b is shifted left by them.
  const int excess = steps * kDigitBits - 32 * count;
  std::array<__v8du, kVectors> a;
  std::array<__v8du, kVectors> n;
  std::array<__v8du, kVectors + 1> sum{};
  alignas(64) std::array<uint64_t, size_t{kVectors} * kLanes> digits;
#pragma unroll
  for (int v = 0; v < kVectors; ++v) {
    const int start = v * kLanes * kDigitBits;
    a[v] = digitsAt(aInts, count, start);
    n[v] = digitsAt(modulus.data(), count, start);
    _mm512_store_si512(&digits[v * kLanes], digitsAt(bInts, count, start - excess));
  }

  // Each step waits for the lowest digit, so that is kept in a general register. Its lane is
  // unused.
  uint64_t lowest = 0;
  for (int i = 0; i < steps; ++i) {
    const Wide partial = Wide{a[0][0]} * digits[i] + lowest;
    const uint64_t multiple = static_cast<uint64_t>(partial) * inverse & kDigitMask;
    const __m512i bs = _mm512_set1_epi64(static_cast<int64_t>(digits[i]));
    const __m512i multiples = _mm512_set1_epi64(static_cast<int64_t>(multiple));
#pragma unroll
    for (int v = 0; v < kVectors; ++v) sum[v] = _mm512_madd52lo_epu64(sum[v], a[v], bs);
    lowest = static_cast<uint64_t>((partial + Wide{n[0][0]} * multiple) >> kDigitBits) + sum[0][1] +
             (n[0][1] * multiple & kDigitMask);
#pragma unroll
    for (int v = 0; v < kVectors; ++v) sum[v] = _mm512_madd52lo_epu64(sum[v], n[v], multiples);
#pragma unroll
    for (int v = 0; v < kVectors; ++v) {
      const __m512i highs =
          _mm512_madd52hi_epu64(_mm512_madd52hi_epu64(__m512i{}, a[v], bs), n[v], multiples);
      sum[v] = _mm512_add_epi64(_mm512_alignr_epi64(sum[v + 1], sum[v], 1), highs);
    }
  }

#pragma unroll
  for (int v = 0; v < kVectors; ++v) _mm512_store_si512(&digits[v * kLanes], sum[v]);
  digits[0] = lowest;
  Wide pending = 0;
  for (int limb = 0, i = 0; limb <= count / 2; ++limb, pending >>= 64) {
    for (; i < steps && kDigitBits * i < 64 * (limb + 1); ++i)
      pending += Wide{digits[i]} << ((kDigitBits * i - 64 * limb) & 63);
    result[limb] = static_cast<uint64_t>(pending);
  }
}

template <int... kIndex>
constexpr auto versionsFor(std::integer_sequence<int, kIndex...> /*indexes*/) {
  return std::array{&multiply<kIndex + 1>...};
}

}  // namespace

bool tryVectorMontgomery(const uint32_t* a, const uint32_t* b, std::span<const uint32_t> modulus,
                         uint64_t inverse, uint64_t* result) {
  static const bool kCan = vectorWidth() == Width::kWidest;
  static constexpr auto kVersions = versionsFor(std::make_integer_sequence<int, kMostVectors>());
  const size_t index = (digitsFor(modulus.size()) - 1) / kLanes;
  if (!kCan || modulus.size() < kLeastInts || index >= kVersions.size()) return false;
  kVersions[index](a, b, modulus, inverse, result);
  return true;
}

}  // namespace breve::jit::routines
