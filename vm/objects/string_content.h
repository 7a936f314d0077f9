// The characters of a String as the library stores them: in one byte each if all fit (Latin-1),
// and otherwise in two. So equal strings have equal content, byte for byte.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "vm/model/object.h"

namespace breve {

class Thread;

enum class Coder : int8_t { kLatin1, kUtf16 };

struct StringContent {
  std::string_view bytes;
  Coder coder;

  bool operator==(const StringContent&) const = default;
};

// Points into the heap, so it is stale after a safepoint.
StringContent contentOf(Object* string);
// Points into `utf8` if that is ASCII, and otherwise into `storage`.
StringContent contentOf(std::string_view utf8, std::string& storage);

// `content` must lie outside the heap, since allocating may move objects.
Object* newString(Thread& thread, StringContent content);

}  // namespace breve
