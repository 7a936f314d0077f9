#include "vm/classfile/spelling.h"

#include <algorithm>
#include <array>

#include "vm/classfile/versions.h"

namespace breve {
namespace {

enum Role : uint8_t { kInFieldName = 1, kInMethodName = 2, kInIdentifier = 4 };

// For each byte, the names that it can be part of. All that is not ASCII counts as a letter.
constexpr std::array<uint8_t, 256> kRoles = [] {
  std::array<uint8_t, 256> roles{};
  for (size_t c = 0; c < roles.size(); ++c) {
    const bool isLetter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c >= 0x80;
    if (isLetter || (c >= '0' && c <= '9') || c == '_' || c == '$') roles[c] |= kInIdentifier;
    if (c == '.' || c == ';' || c == '[' || c == '/') continue;
    roles[c] |= kInFieldName;
    if (c != '<' && c != '>') roles[c] |= kInMethodName;
  }
  return roles;
}();

constexpr bool hasRole(char c, Role role) { return (kRoles[static_cast<uint8_t>(c)] & role) != 0; }

bool startsWithDigit(std::string_view text) { return text[0] >= '0' && text[0] <= '9'; }

bool isUnqualifiedName(std::string_view text, Role role, uint16_t version) {
  if (text.empty()) return false;
  if (version < kJava5) {
    if (startsWithDigit(text)) return false;
    role = kInIdentifier;
  }
  return std::ranges::all_of(text, [&](char c) { return hasRole(c, role); });
}

bool isBinaryName(std::string_view text, uint16_t version) {
  if (text.empty()) return false;
  const bool isOld = version < kJava5;
  if (isOld ? startsWithDigit(text) : text.front() == '/' || text.back() == '/') return false;
  const Role role = isOld ? kInIdentifier : kInFieldName;
  char previous = 0;
  for (const char c : text) {
    if (!hasRole(c, role) && (c != '/' || previous == '/')) return false;
    previous = c;
  }
  return true;
}

// Removes one field descriptor from the front of `text`, if there is one.
bool consumeType(std::string_view& text, uint16_t version) {
  const size_t dimensions = text.find_first_not_of('[');
  if (dimensions > kMostArrayDimensions) return false;
  const char letter = text[dimensions];
  text.remove_prefix(dimensions + 1);
  if (letter != 'L') return std::string_view("ZCFDBSIJ").find(letter) != std::string_view::npos;
  const size_t end = text.find(';');
  if (end == std::string_view::npos || !isBinaryName(text.substr(0, end), version)) return false;
  text.remove_prefix(end + 1);
  return true;
}

}  // namespace

bool isModifiedUtf8(std::string_view text, uint16_t version) {
  const bool allowsOverlong = version < kJava4;
  for (size_t i = 0; i < text.size();) {
    const auto lead = static_cast<uint8_t>(text[i++]);
    if (lead != 0 && lead < 0x80) continue;
    if (lead < 0xC0 || lead >= 0xF0) return false;
    const bool hasThreeBytes = lead >= 0xE0;
    uint32_t character = lead & (hasThreeBytes ? 0x0F : 0x1F);
    for (int rest = hasThreeBytes ? 2 : 1; rest > 0; --rest, ++i) {
      if (i == text.size() || (text[i] & 0xC0) != 0x80) return false;
      character = character << 6 | (text[i] & 0x3F);
    }
    const bool isOverlong = hasThreeBytes ? character < 0x800 : character != 0 && character < 0x80;
    if (isOverlong && !allowsOverlong) return false;
  }
  return true;
}

bool isClassName(std::string_view text, uint16_t version) {
  return text.starts_with('[') ? isFieldDescriptor(text, version) : isBinaryName(text, version);
}

bool isFieldName(std::string_view text, uint16_t version) {
  return isUnqualifiedName(text, kInFieldName, version);
}

bool isMethodName(std::string_view text, uint16_t version) {
  return text == "<init>" || text == "<clinit>" || isUnqualifiedName(text, kInMethodName, version);
}

bool isFieldDescriptor(std::string_view text, uint16_t version) {
  return consumeType(text, version) && text.empty();
}

bool isMethodDescriptor(std::string_view text, uint16_t version) {
  if (!text.starts_with('(')) return false;
  text.remove_prefix(1);
  while (!text.starts_with(')')) {
    if (!consumeType(text, version)) return false;
  }
  text.remove_prefix(1);
  return text == "V" || isFieldDescriptor(text, version);
}

}  // namespace breve
