// The numbers and texts of a recording's file.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace breve::runtime::flight {

class Encoder {
 public:
  // Seven bits to a byte, lowest first. A ninth byte has eight.
  void number(uint64_t value) {
    for (int count = 0; value >= 0x80 && count < 8; ++count, value >>= 7)
      byte(static_cast<uint8_t>(value | 0x80));
    byte(static_cast<uint8_t>(value));
  }
  void bigEndian(uint64_t value, int size) {
    while (size-- > 0) byte(static_cast<uint8_t>(value >> (8 * size)));
  }
  void real(float value) { bigEndian(std::bit_cast<uint32_t>(value), sizeof(value)); }
  void text(std::u16string_view units) {
    byte(kCharacters);
    number(units.size());
    for (const char16_t unit : units) number(unit);
  }
  void byte(uint8_t value) { bytes_.push_back(value); }
  void append(std::span<const uint8_t> more) {
    bytes_.insert(bytes_.end(), more.begin(), more.end());
  }

  // An event starts with its size, which counts itself.
  void event(std::span<const uint8_t> body) {
    size_t prefix = 1;
    while ((body.size() + prefix) >> (7 * prefix) != 0) ++prefix;
    number(body.size() + prefix);
    append(body);
  }

  std::span<const uint8_t> bytes() const { return bytes_; }
  size_t size() const { return bytes_.size(); }

 private:
  static constexpr uint8_t kCharacters = 4;

  std::vector<uint8_t> bytes_;
};

}  // namespace breve::runtime::flight
