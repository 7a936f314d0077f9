// The collector's side of the card table. Between collections, every place outside the young
// generation that refers into it has a dirty card. The young generation's own cards mean nothing.
#pragma once

#include <algorithm>
#include <span>

#include "vm/heap/side_table.h"

namespace breve {

inline constexpr size_t kCardSize = size_t{1} << kCardShift;
inline constexpr uint8_t kCleanCard = 0;
inline constexpr size_t kCacheLineSize = 64;

inline size_t cardIndex(const void* address) { return addressOf(address) >> kCardShift; }

// The cards that `range` touches. An empty `range` must start at a card's boundary.
inline std::span<uint8_t> cardsOf(std::span<const std::byte> range) {
  return {cardTable + cardIndex(range.data()),
          cardTable + cardIndex(range.data() + range.size() + kCardSize - 1)};
}

inline void cleanCards(std::span<const std::byte> range) {
  std::ranges::fill(cardsOf(range), kCleanCard);
}

}  // namespace breve
