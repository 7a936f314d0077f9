// Numbers in as few bytes as they need, seven bits to a byte.
#pragma once

#include <cstdint>
#include <vector>

namespace breve::jit {

inline void putVarint(std::vector<uint8_t>& bytes, uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes.push_back(static_cast<uint8_t>(number | 0x80));
  bytes.push_back(static_cast<uint8_t>(number));
}

inline uint64_t takeVarint(const uint8_t*& cursor) {
  uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    number |= uint64_t{*cursor & 0x7fU} << shift;
    if (*cursor++ < 0x80) return number;
  }
}

// Moves the sign to the lowest bit, so that small negative numbers are short too.
constexpr uint64_t foldSign(int64_t number) {
  return static_cast<uint64_t>(number) << 1 ^ static_cast<uint64_t>(number >> 63);
}
constexpr int64_t unfoldSign(uint64_t folded) {
  return static_cast<int64_t>(folded >> 1 ^ -(folded & 1));
}

}  // namespace breve::jit
