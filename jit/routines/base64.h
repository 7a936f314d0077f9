// The loops of Base64 that each CPU's folder may supply for its widest vectors.
#pragma once

#include <cstddef>
#include <cstdint>

namespace breve::jit::routines {

// A group is three bytes, or four characters.
constexpr size_t kGroupBytes = 3;
constexpr size_t kGroupCharacters = 4;

// The characters for 62 and 63.
struct Alphabet {
  explicit Alphabet(bool isForUrls) : plus(isForUrls ? '-' : '+'), slash(isForUrls ? '_' : '/') {}

  uint8_t plus;
  uint8_t slash;
};

// Only for Width::kWidest. Decoding counts the groups before the first character that is not in the
// alphabet, and writes only those. It may write over what it has read.
void encodeWidest(const uint8_t* from, uint8_t* to, size_t groups, Alphabet alphabet);
size_t decodeWidest(const uint8_t* from, uint8_t* to, size_t groups, Alphabet alphabet);

}  // namespace breve::jit::routines
