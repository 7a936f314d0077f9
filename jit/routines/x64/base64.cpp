// With AVX-512's byte permutations, whose tables lie in registers. Masks see to the last groups.
#include "jit/routines/base64.h"

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "jit/routines/cpu.h"

namespace breve::jit::routines {
namespace {

constexpr size_t kLanes = 64;
constexpr size_t kGroups = kLanes / kGroupCharacters;
constexpr std::string_view kShared =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

using Table = std::array<uint8_t, kLanes>;

constexpr Table tableOf(auto entry) {
  Table table{};
  for (size_t i = 0; i < kLanes; ++i) table[i] = static_cast<uint8_t>(entry(i));
  return table;
}

constexpr Table kCharacters = tableOf([](size_t i) { return i < kShared.size() ? kShared[i] : 0; });
// Of the lower and upper half of ASCII. The top bit is set where a character has no value.
constexpr Table kLowValues = tableOf([](size_t i) { return kShared.find(static_cast<char>(i)); });
constexpr Table kHighValues =
    tableOf([](size_t i) { return kShared.find(static_cast<char>(kLanes + i)); });
// Between a group's three bytes and a little-endian word of their bits.
constexpr Table kBytesToWords = tableOf([](size_t i) { return i / 4 * 3 + 2 - i % 4 % 3; });
constexpr Table kWordsToBytes = tableOf([](size_t i) { return i / 3 * 4 + 2 - i % 3; });

[[BREVE_WIDEST]] __m512i load(const Table& table) { return _mm512_loadu_si512(table.data()); }
[[BREVE_WIDEST]] __mmask64 firstLanes(size_t count) { return _bzhi_u64(UINT64_MAX, count); }

// If `index` is not below kLanes, nothing changes.
[[BREVE_WIDEST]] __m512i withLane(__m512i table, uint8_t index, uint8_t value) {
  return _mm512_mask_set1_epi8(table, index < kLanes ? uint64_t{1} << index : 0,
                               static_cast<char>(value));
}

[[BREVE_WIDEST]] __m512i encode(__m512i bytes, __m512i characters) {
  const __m512i words = _mm512_permutexvar_epi8(load(kBytesToWords), bytes);
  // The bit at which each character's value starts, in a pair of words.
  const __m512i starts = _mm512_set1_epi64(0x2026'2c32'0006'0c12);
  return _mm512_permutexvar_epi8(_mm512_multishift_epi64_epi8(starts, words), characters);
}

[[BREVE_WIDEST]] __m512i pack(__m512i values) {
  const __m512i pairs = _mm512_maddubs_epi16(values, _mm512_set1_epi16(0x0140));
  return _mm512_permutexvar_epi8(load(kWordsToBytes),
                                 _mm512_madd_epi16(pairs, _mm512_set1_epi32(0x0001'1000)));
}

}  // namespace

[[BREVE_WIDEST]] void encodeWidest(const uint8_t* from, uint8_t* to, size_t groups,
                                   Alphabet alphabet) {
  const __m512i characters =
      withLane(withLane(load(kCharacters), 62, alphabet.plus), 63, alphabet.slash);
  for (; groups * kGroupBytes >= kLanes;
       groups -= kGroups, from += kGroups * kGroupBytes, to += kLanes)
    _mm512_storeu_si512(to, encode(_mm512_loadu_si512(from), characters));
  for (size_t done = 0; done < groups; done += kGroups) {
    const size_t count = std::min(groups - done, kGroups);
    const __m512i bytes =
        _mm512_maskz_loadu_epi8(firstLanes(count * kGroupBytes), from + done * kGroupBytes);
    _mm512_mask_storeu_epi8(to + done * kGroupCharacters, firstLanes(count * kGroupCharacters),
                            encode(bytes, characters));
  }
}

[[BREVE_WIDEST]] size_t decodeWidest(const uint8_t* from, uint8_t* to, size_t groups,
                                     Alphabet alphabet) {
  const __m512i low = withLane(withLane(load(kLowValues), alphabet.plus, 62), alphabet.slash, 63);
  const __m512i high = withLane(load(kHighValues), alphabet.slash - kLanes, 63);
  size_t done = 0;
  for (; done + kGroups <= groups; done += kGroups) {
    const __m512i text = _mm512_loadu_si512(from + done * kGroupCharacters);
    const __m512i values = _mm512_permutex2var_epi8(low, text, high);
    if (_mm512_movepi8_mask(_mm512_or_si512(text, values)) != 0) break;
    const __m512i bytes = pack(values);
    __builtin_memcpy(to + done * kGroupBytes, &bytes, kGroups * kGroupBytes);
  }
  // Zero is in no alphabet, so this vector has a character that ends the run.
  const size_t count = std::min(groups - done, kGroups);
  const __m512i text =
      _mm512_maskz_loadu_epi8(firstLanes(count * kGroupCharacters), from + done * kGroupCharacters);
  const __m512i values = _mm512_permutex2var_epi8(low, text, high);
  const size_t valid =
      std::countr_zero(_mm512_movepi8_mask(_mm512_or_si512(text, values))) / kGroupCharacters;
  _mm512_mask_storeu_epi8(to + done * kGroupBytes, firstLanes(valid * kGroupBytes), pack(values));
  return done + valid;
}

}  // namespace breve::jit::routines
