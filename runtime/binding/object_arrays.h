// Java arrays of references, made from C++ ranges.
#pragma once

#include <ranges>
#include <span>

#include "vm/library/core_names.h"
#include "vm/library/names.h"
#include "vm/objects/strings.h"

namespace breve::runtime {

// Holds what `make(thread, item)` gives for each item. `make` may reach a safepoint.
template <std::ranges::sized_range Items, typename Make>
Array* newArrayFrom(Thread& thread, const LibraryClass& element, const Items& items, Make make) {
  const Rooted array(thread,
                     element.newArray(thread, static_cast<int32_t>(std::ranges::size(items))));
  size_t next = 0;
  for (const auto& item : items) {
    Object* made = make(thread, item);  // before the array's address is read
    array.array()->put(next++, made);
  }
  return array.array();
}

inline Array* newArrayOf(Thread& thread, const LibraryClass& element,
                         std::span<const Handle> objects) {
  return newArrayFrom(thread, element, objects,
                      [](Thread& /*thread*/, Handle object) { return object.get(); });
}

// The texts are in modified UTF-8.
template <std::ranges::sized_range Texts>
Array* newStrings(Thread& thread, const Texts& texts) {
  return newArrayFrom(thread, library::string, texts, [](Thread& current, std::string_view text) {
    return newString(current, text);
  });
}

}  // namespace breve::runtime
