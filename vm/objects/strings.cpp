#include "vm/objects/strings.h"

#include <algorithm>
#include <bit>

#include "vm/base/no_safepoint.h"
#include "vm/heap/heap.h"
#include "vm/library/core_names.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/string_content.h"

namespace breve {
namespace {

constexpr char32_t kFirstSupplementary = 0x10000;
constexpr char32_t kLastCodePoint = 0x10ffff;

// Decodes and removes one UTF-8 sequence from the front. A byte that starts none is read as
// Latin-1.
char32_t takeCodePoint(std::string_view& utf8) {
  const auto lead = static_cast<uint8_t>(utf8[0]);
  const auto length = static_cast<size_t>(std::countl_one(lead));
  bool valid = length >= 2 && length <= 4 && length <= utf8.size();
  char32_t point = lead & (0x7fU >> length);
  for (size_t i = 1; valid && i < length; ++i) {
    const auto next = static_cast<uint8_t>(utf8[i]);
    point = point << 6 | (next & 0x3fU);
    valid = (next & 0xc0) == 0x80 && point <= kLastCodePoint;
  }
  utf8.remove_prefix(valid ? length : 1);
  return valid ? point : lead;
}

std::u16string decode(std::string_view utf8) {
  std::u16string utf16;
  utf16.reserve(utf8.size());
  while (!utf8.empty()) {
    const char32_t point = takeCodePoint(utf8);
    if (point < kFirstSupplementary) {
      utf16 += static_cast<char16_t>(point);
    } else {
      utf16 += static_cast<char16_t>(0xd800 + ((point - kFirstSupplementary) >> 10));
      utf16 += static_cast<char16_t>(0xdc00 + (point & 0x3ff));
    }
  }
  return utf16;
}

template <typename Unit>
std::string encode(std::span<const Unit> units) {
  std::string utf8;
  utf8.reserve(units.size());
  for (const uint32_t unit : units) {
    if (unit != 0 && unit < 0x80) {
      utf8 += static_cast<char>(unit);
      continue;
    }
    if (unit < 0x800) {
      utf8 += static_cast<char>(0xc0 | unit >> 6);
    } else {
      utf8 += static_cast<char>(0xe0 | unit >> 12);
      utf8 += static_cast<char>(0x80 | (unit >> 6 & 0x3f));
    }
    utf8 += static_cast<char>(0x80 | (unit & 0x3f));
  }
  return utf8;
}

StringContent compact(std::u16string_view utf16, std::string& storage) {
  if (std::ranges::all_of(utf16, [](char16_t unit) { return unit <= UINT8_MAX; })) {
    storage.assign(utf16.begin(), utf16.end());
    return {storage, Coder::kLatin1};
  }
  storage.assign(reinterpret_cast<const char*>(utf16.data()), utf16.size() * sizeof(char16_t));
  return {storage, Coder::kUtf16};
}

template <typename Unit>
std::span<const Unit> unitsOf(StringContent content) {
  return {reinterpret_cast<const Unit*>(content.bytes.data()), content.bytes.size() / sizeof(Unit)};
}

}  // namespace

StringContent contentOf(Object* string) {
  const std::span bytes = library::stringValue.get(string)->asArray()->elements<char>();
  return {{bytes.data(), bytes.size()}, static_cast<Coder>(library::stringCoder.get(string))};
}

StringContent contentOf(std::string_view utf8, std::string& storage) {
  if (std::ranges::all_of(utf8, [](uint8_t byte) { return byte < 0x80; }))
    return {utf8, Coder::kLatin1};
  return compact(decode(utf8), storage);
}

Object* newString(Thread& thread, StringContent content) {
  if (content.bytes.size() > INT32_MAX)
    throwOutOfMemory(thread, "Requested array size exceeds VM limit");
  const Rooted value(
      thread, newArray(thread, BasicType::kByte, static_cast<int32_t>(content.bytes.size())));
  std::ranges::copy(content.bytes, value.array()->elements<char>().begin());
  Object* string = newInstance(thread, library::string.load(thread));
  library::stringValue.set(string, value.get());
  library::stringCoder.set(string, static_cast<int8_t>(content.coder));
  // As at the end of a constructor that sets final fields.
  std::atomic_thread_fence(std::memory_order_release);
  return string;
}

Object* newString(Thread& thread, std::string_view utf8) {
  std::string storage;
  return newString(thread, contentOf(utf8, storage));
}

Object* newString(Thread& thread, std::u16string_view utf16) {
  std::string storage;
  return newString(thread, compact(utf16, storage));
}

int32_t stringLength(Object* string) {
  const NoSafepoint noSafepoint;
  const StringContent content = contentOf(string);
  return static_cast<int32_t>(content.bytes.size() / (content.coder == Coder::kUtf16 ? 2 : 1));
}

std::u16string toUtf16(std::string_view utf8) { return decode(utf8); }

std::u16string toUtf16(Object* string) {
  const NoSafepoint noSafepoint;
  const StringContent content = contentOf(string);
  const auto copy = [](auto units) { return std::u16string(units.begin(), units.end()); };
  return content.coder == Coder::kUtf16 ? copy(unitsOf<char16_t>(content))
                                        : copy(unitsOf<uint8_t>(content));
}

std::string toModifiedUtf8(Object* string) {
  const NoSafepoint noSafepoint;
  const StringContent content = contentOf(string);
  return content.coder == Coder::kUtf16 ? encode(unitsOf<char16_t>(content))
                                        : encode(unitsOf<uint8_t>(content));
}

std::string toModifiedUtf8(std::u16string_view utf16) {
  const NoSafepoint noSafepoint;
  return encode<char16_t>(utf16);
}

std::string toModifiedUtf8OrEmpty(Object* string) {
  return string == nullptr ? "" : toModifiedUtf8(string);
}

std::string toInternalName(Object* binaryName) {
  std::string name = toModifiedUtf8OrEmpty(binaryName);
  std::ranges::replace(name, '.', '/');
  return name;
}

}  // namespace breve
