// Base64 (RFC 4648), a vector of characters at a time. Keys travel in it, so no memory is indexed
// by the data.
#include "jit/routines/base64.h"

#include <utility>

#include "jit/routines/definition.h"
#include "jit/routines/scanning.h"

namespace breve::jit::routines {
namespace {

template <size_t kLanes>
struct Groups {
  static constexpr size_t kCount = kLanes / kGroupCharacters;
  using Bytes = Lanes<uint8_t, kLanes>;
  using Words = Lanes<uint32_t, kCount>;
  using Halves = Lanes<uint16_t, 2 * kCount>;

  // Reads a whole vector, and uses its first three quarters.
  template <size_t... kLane>
  [[gnu::always_inline]] static void encode(const uint8_t* from, uint8_t* to, Alphabet alphabet,
                                            std::index_sequence<kLane...> /*lanes*/) {
    const Bytes bytes = lanesAt<kLanes>(from).all;
    const auto bits = reinterpret_cast<Words>(
        __builtin_shufflevector(bytes, bytes, kLane / 4 * 3 + (2 - kLane % 4 % 3)...));
    const auto values =
        reinterpret_cast<Bytes>((bits >> 18 & 0x3f) | (bits >> 4 & 0x3f00) |
                                (bits << 10 & 0x3f'0000) | (bits << 24 & 0x3f00'0000));
    Bytes text = values + 'A';
    text = values >= 26 ? values + ('a' - 26) : text;
    text = values >= 52 ? values - (52 - '0') : text;
    text = values == 62 ? Bytes{} + alphabet.plus : text;
    lanesAt<kLanes>(to).all = values == 63 ? Bytes{} + alphabet.slash : text;
  }

  // Counts the groups before the first character that is not in the alphabet, and writes those.
  template <size_t... kLane>
  [[gnu::always_inline]] static size_t decode(const uint8_t* from, uint8_t* to, Alphabet alphabet,
                                              std::index_sequence<kLane...> /*lanes*/) {
    constexpr uint8_t kInvalid = 0x80;
    const Bytes text = lanesAt<kLanes>(from).all;
    Bytes values = text - 'A' < 26 ? text - 'A' : Bytes{} + kInvalid;
    values = text - 'a' < 26 ? text - ('a' - 26) : values;
    values = text - '0' < 10 ? text + (52 - '0') : values;
    values = text == alphabet.plus ? Bytes{} + 62 : values;
    values = text == alphabet.slash ? Bytes{} + 63 : values;
    const auto halves = reinterpret_cast<Halves>(values);
    const auto pairs = reinterpret_cast<Words>((halves << 6 & 0xfc0) | halves >> 8);
    const auto bits = reinterpret_cast<Bytes>(pairs << 12 | pairs >> 16);
    const Bytes bytes =
        __builtin_shufflevector(bits, bits, (kLane / 3 * 4 + 2 - kLane % 3) % kLanes...);
    const uint64_t invalid = bitsOf<kLanes>(values >= kInvalid);
    if (invalid == 0) [[likely]] {
      std::memcpy(to, &bytes, kCount * kGroupBytes);
      return kCount;
    }
    const size_t count = std::countr_zero(invalid) / kGroupCharacters;
    std::array<uint8_t, kLanes> copy;
    lanesAt<kLanes>(copy.data()).all = bytes;
    std::memcpy(to, copy.data(), count * kGroupBytes);
    return count;
  }
};

template <size_t kLanes>
[[gnu::always_inline]] inline void encodeGroups(const uint8_t* from, uint8_t* to, size_t left,
                                                Alphabet alphabet) {
  constexpr auto kEach = std::make_index_sequence<kLanes>();
  constexpr size_t kCount = Groups<kLanes>::kCount;
  for (; left * kGroupBytes >= kLanes; left -= kCount, from += kCount * kGroupBytes, to += kLanes)
    Groups<kLanes>::encode(from, to, alphabet, kEach);
  std::array<uint8_t, 2 * kLanes> bytes{};
  std::array<uint8_t, 2 * kLanes> text;
  std::memcpy(bytes.data(), from, left * kGroupBytes);
  for (size_t i = 0; i < left; i += kCount)
    Groups<kLanes>::encode(&bytes[i * kGroupBytes], &text[i * kGroupCharacters], alphabet, kEach);
  std::memcpy(to, text.data(), left * kGroupCharacters);
}

template <size_t kLanes>
[[gnu::always_inline]] inline size_t decodeGroups(const uint8_t* from, uint8_t* to, size_t count,
                                                  Alphabet alphabet) {
  constexpr auto kEach = std::make_index_sequence<kLanes>();
  constexpr size_t kCount = Groups<kLanes>::kCount;
  size_t done = 0;
  for (; done + kCount <= count; done += kCount) {
    const size_t valid = Groups<kLanes>::decode(from + done * kGroupCharacters,
                                                to + done * kGroupBytes, alphabet, kEach);
    if (valid != kCount) return done + valid;
  }
  if (done == count) return done;
  std::array<uint8_t, kLanes> text{};  // zero is in no alphabet
  std::memcpy(text.data(), from + done * kGroupCharacters, (count - done) * kGroupCharacters);
  return done + Groups<kLanes>::decode(text.data(), to + done * kGroupBytes, alphabet, kEach);
}

template <auto kEncodeGroups>
Reply encode(Array* source, int32_t start, int32_t end, Array* destination, int32_t position,
             bool isForUrls) {
  if (start < 0 || end < start || (end - start) % kGroupBytes != 0 || source == destination)
    return kDeclined;
  const size_t count = (end - start) / kGroupBytes;
  if (count > INT32_MAX / kGroupCharacters) return kDeclined;
  const uint8_t* from = runOf<uint8_t>(source, start, end - start);
  auto* to = runOf<uint8_t>(destination, position, static_cast<int32_t>(count * kGroupCharacters));
  if (from == nullptr || to == nullptr) return kDeclined;
  kEncodeGroups(from, to, count, Alphabet(isForUrls));
  return kDone;
}

// Counts the bytes that it has made. The library goes on from there, a character at a time.
template <auto kDecodeGroups>
Reply decode(Array* source, int32_t start, int32_t end, Array* destination, int32_t position,
             bool isForUrls) {
  if (start < 0 || end < start || (source == destination && position > start)) return kDeclined;
  const uint8_t* from = runOf<uint8_t>(source, start, end - start);
  auto* to = runOf<uint8_t>(destination, position, 0);
  if (from == nullptr || to == nullptr) return kDeclined;
  const size_t count =
      std::min((end - start) / kGroupCharacters, (destination->length - position) / kGroupBytes);
  return reply(kDecodeGroups(from, to, count, Alphabet(isForUrls)) * kGroupBytes);
}

#if defined(__x86_64__)
constexpr auto kEncodeWidest = encodeWidest;
constexpr auto kDecodeWidest = decodeWidest;
#else
constexpr auto kEncodeWidest = encodeGroups<16>;
constexpr auto kDecodeWidest = decodeGroups<16>;
#endif

}  // namespace

std::span<const Routine> forBase64() {
  static const std::array kRoutines = {
      withoutReceiver(
          byWidth<encode<encodeGroups<16>>, encode<encodeGroups<32>>, encode<kEncodeWidest>>(
              KnownMethod::kBase64Encode, kWrites)),
      withoutReceiver(
          byWidth<decode<decodeGroups<16>>, decode<decodeGroups<32>>, decode<kDecodeWidest>>(
              KnownMethod::kBase64Decode, kWrites)),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
