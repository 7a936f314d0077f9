// The collector's side of the card table. Between collections, every place outside the young
// generation that refers into it has a dirty card. The young generation's own cards mean nothing.
#pragma once

#include <algorithm>
#include <cstring>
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

// Cleans each run of dirty cards in `range`, and then visits the run's memory. `range` starts at a
// card's boundary.
template <typename Visitor>
void takeDirtyCards(std::span<std::byte> range, Visitor visit) {
  const std::span<uint8_t> cards = cardsOf(range);
  size_t next = 0;
  // Each run is visited only after the next one has been prefetched.
  std::span<std::byte> waiting;
  while (const void* found = std::memchr(cards.data() + next, kDirtyCard, cards.size() - next)) {
    next = static_cast<const uint8_t*>(found) - cards.data();
    const size_t begin = next * kCardSize;
    for (size_t line = 0; line < kCardSize; line += kCacheLineSize) {
      __builtin_prefetch(range.data() + begin + line);
    }
    while (next < cards.size() && cards[next] == kDirtyCard) cards[next++] = kCleanCard;
    if (!waiting.empty()) visit(waiting);
    waiting = range.subspan(begin, std::min(next * kCardSize, range.size()) - begin);
  }
  if (!waiting.empty()) visit(waiting);
}

}  // namespace breve
