// The old generation. Objects lie end to end, and a block offset table gives, for each card, the
// object that covers its first byte.
#pragma once

#include "vm/heap/cards.h"
#include "vm/heap/region.h"
#include "vm/heap/scanning.h"

namespace breve {

class OldSpace : public Region {
 public:
  explicit OldSpace(std::span<std::byte> memory)
      : Region(memory),
        covering_(kReferenceLimit / kCardSize, cardIndex(memory.data() + memory.size())) {}

  Object* allocate(size_t size) {
    std::byte* begin = take(size);
    auto* object = reinterpret_cast<Object*>(begin);
    const size_t lastCard = cardIndex(begin + size - 1);
    for (size_t card = cardIndex(begin - 1) + 1; card <= lastCard; ++card) {
      covering_[card] = compress(object);
    }
    return object;
  }

  // Forgets the objects from `newTop` on.
  void truncate(const std::byte* newTop) {
    restart();
    take(newTop - top());
  }

  // Visits the objects that overlap `window`, which starts at a card's boundary.
  template <typename Visitor>
  void forEachObjectIn(std::span<std::byte> window, Visitor visit) const {
    if (window.empty()) return;
    Object* object = expand(covering_[cardIndex(window.data())]);
    while (addressOf(object) < addressOf(window.data() + window.size())) {
      visit(object);
      object = static_cast<Object*>(object->addressOf(objectSize(object, *object->type)));
    }
  }

 private:
  SideTable<Reference> covering_;
};

}  // namespace breve
