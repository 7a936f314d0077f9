#include "vm/heap/card_scan.h"

#include <cstring>

#include "vm/heap/cards.h"
#include "vm/heap/prefetch_queue.h"

namespace breve {
namespace {

constexpr size_t kChunkSize = 2 * kMiB;
// A worker looks at the time when it has scanned this many cards.
constexpr size_t kCardsPerLook = 256;

class CardScanner {
 public:
  CardScanner(Collection& collection, Marker* marker, WorkPool<Reference*>& places, bool isShared)
      : spaces_(collection.spaces),
        referentOffset_(collection.referenceRules.fields.referent),
        firstNotOld_(wordOf(spaces_.large.bottom())),
        notOldWords_(wordOf(&spaces_.memory.back()) + 1 - firstNotOld_),
        places_(places) {
    if (marker != nullptr) marking_.emplace(*marker, isShared);
  }
  CardScanner(const CardScanner&) = delete;
  CardScanner& operator=(const CardScanner&) = delete;
  ~CardScanner() {
    while (!delayed_.isEmpty()) scan(delayed_.pop());
  }

  // Returns how many of its cards were dirty.
  size_t scanChunk(CardedRange chunk) {
    const std::span<uint8_t> cards = cardsOf({chunk.begin, chunk.end});
    size_t count = 0;
    for (size_t next = 0; next < cards.size(); ++next, ++count) {
      if (cards[next] != kDirtyCard) {
        const void* found = std::memchr(&cards[next], kDirtyCard, cards.size() - next);
        if (found == nullptr) break;
        next = static_cast<const uint8_t*>(found) - cards.data();
      }
      cards[next] = kCleanCard;
      std::byte* begin = chunk.begin + next * kCardSize;
      if (delayed_.isFull()) scan(delayed_.pop());
      for (size_t line = 0; line < kCardSize; line += kCacheLineSize) {
        __builtin_prefetch(begin + line);
      }
      if (chunk.largeArray == nullptr) spaces_.old.prefetchStarts(begin);
      delayed_.push({begin, std::min(begin + kCardSize, chunk.end), chunk.largeArray});
    }
    return count;
  }

 private:
  // The part of a card whose words could be references to something young. Most dirty cards have
  // one such word or none, and to look at all is far cheaper than to walk their objects.
  std::span<std::byte> narrowed(CardedRange card) const {
    using Words = uint32_t __attribute__((ext_vector_type(8)));
    uint32_t hits = 0;
    for (size_t part = 0; part < kCardSize / sizeof(Words); ++part) {
      Words words;
      std::memcpy(&words, card.begin + part * sizeof(Words), sizeof(Words));
      const bool isHit = __builtin_reduce_or(words - firstNotOld_ < notOldWords_) != 0;
      hits |= static_cast<uint32_t>(isHit) << part;
    }
    if (hits == 0) return {};
    std::byte* end = std::min(card.begin + std::bit_width(hits) * sizeof(Words), card.end);
    return {std::min(card.begin + std::countr_zero(hits) * sizeof(Words), end), end};
  }

  void scan(CardedRange card) {
    const std::span<std::byte> window = marking_ ? std::span(card.begin, card.end) : narrowed(card);
    if (window.empty()) return;
    const auto visit = [&](Object* object)
                           __attribute__((always_inline)) { scanWithin(object, window); };
    if (card.largeArray != nullptr) {
      visit(card.largeArray);
    } else if (spaces_.old.contains(card.begin)) {
      spaces_.old.forEachObjectIn(window, visit);
    } else {
      spaces_.pinned.forEachObjectIn(window, visit);
    }
  }

  // For the young collection, the referent of a tenured reference object counts as strong.
  [[gnu::always_inline]] void scanWithin(Object* object, std::span<std::byte> window) {
    const bool isMarked = marking_ && spaces_.tables.marks.isSet(wordOf(object));
    const Reference* referent =
        hasReferent(object->type->shape) ? placeIn(object, referentOffset_) : nullptr;
    forEachPlaceWithin(object, referentOffset_, window,
                       [&](Reference& place) __attribute__((always_inline)) {
                         if (wordOf(place) >= firstNotOld_) noteNotOld(place);
                         if (!isMarked) return;
                         if (&place == referent) return marking_->discover(object);
                         marking_->markSoon(place);
                       });
  }

  [[gnu::always_inline]] void noteNotOld(Reference& place) {
    if (spaces_.isCopyable(expand(place))) [[likely]] {
      places_.push(&place);
    } else if (spaces_.large.reach(expand(place))) {
      dirtyCard(&place);
    }
  }

  Spaces& spaces_;
  uint32_t referentOffset_;
  uint32_t firstNotOld_;
  uint32_t notOldWords_;
  std::optional<Marker::Worker> marking_;
  PrefetchQueue<CardedRange> delayed_;
  WorkStack<Reference*> places_;
};

}  // namespace

CardScan::CardScan(Collection& collection, Marker* marker, WorkPool<Reference*>& places)
    : collection_(collection),
      marker_(marker),
      places_(places),
      refinement_(std::exchange(collection.spaces.refinement, {})) {
  const Spaces& spaces = collection.spaces;
  add(spaces.pinned.filled(), nullptr);
  // Objects may be promoted into the last card before it is scanned.
  add(spaces.old.memory().first(alignUp(spaces.old.filled().size(), kCardSize)), nullptr);
  for (const std::span<std::byte> array : spaces.large.referenceArrays()) {
    add(array, reinterpret_cast<Object*>(array.data()));
  }
}

void CardScan::add(std::span<std::byte> memory, Object* largeArray) {
  if (memory.empty()) return;
  parts_.push_back({chunkCount_, {memory.data(), memory.data() + memory.size(), largeArray}});
  chunkCount_ += alignUp(memory.size(), kChunkSize) / kChunkSize;
}

CardedRange CardScan::chunk(size_t number) const {
  const auto& [first, range] =
      *std::prev(std::ranges::upper_bound(parts_, number, {}, &Part::firstChunk));
  std::byte* begin = range.begin + (number - first) * kChunkSize;
  return {begin, std::min(begin + kChunkSize, range.end), range.largeArray};
}

void CardScan::run(TimeIsUp timeIsUp) {
  const auto scanChunks = [&](Shift shift) {
    CardScanner scanner(collection_, marker_, places_, shift.isShared);
    size_t cards = 0;
    size_t nextLook = kCardsPerLook;
    for (size_t next = 0; (next = claimed_++) < chunkCount_;) {
      cards += scanner.scanChunk(chunk((refinement_.nextChunk + next) % chunkCount_));
      if (cards < nextLook) continue;
      if (shift.timeIsUp()) break;
      nextLook = cards + kCardsPerLook;
    }
    dirtyCards_ += cards;
  };
  collection_.staffing.share(timeIsUp, [&] { return isDone(); }, scanChunks);
}

bool CardScan::mayBeLeft() const { return refinement_.chunksDone < chunkCount_; }

void CardScan::leave() {
  collection_.spaces.refinement = {refinement_.nextChunk + claimed_,
                                   refinement_.chunksDone + claimed_};
  WorkStack<Reference*> stack(places_);
  stack.drain(kNoTimeLimit, [&] {
    while (!stack.isEmpty()) dirtyCard(stack.pop());
  });
}

}  // namespace breve
