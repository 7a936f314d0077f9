#include "jit/listing/printable.h"

#include <fmt/core.h>

#include <bit>
#include <cstdint>
#include <optional>

namespace breve::jit {
namespace {

struct Character {
  uint32_t value;
  size_t length;
};

std::optional<Character> firstCharacter(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const size_t length = std::countl_one(lead);
  if (length == 0) return Character{lead, 1};
  if (length == 1 || length > 4 || length > text.size()) return std::nullopt;
  uint32_t value = lead & 0x7f >> length;
  for (const unsigned char next : text.substr(1, length - 1)) {
    if (next >> 6 != 2) return std::nullopt;
    value = value << 6 | (next & 0x3f);
  }
  return Character{value, length};
}

bool isControl(uint32_t value) {
  return value < 0x20 || (0x7f <= value && value < 0xa0) || (0x2028 <= value && value <= 0x202e) ||
         (0x2066 <= value && value <= 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto character = firstCharacter(text);
    if (!character) {
      shown += fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    } else if (isControl(character->value)) {
      shown += fmt::format("\\u{:04x}", character->value);
    } else {
      shown += text.substr(0, character->length);
    }
    text.remove_prefix(character ? character->length : 1);
  }
  return shown;
}

}  // namespace breve::jit
