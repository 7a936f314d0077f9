// Mark, then slide. An object's new address comes from the mark bitmap alone: that of the first
// live word in its block, plus the live words before it. So no header is disturbed, and a single
// pass both updates references and moves objects (as in Kermany and Petrank's Compressor).
#include <array>
#include <cstring>

#include "vm/heap/collection.h"
#include "vm/heap/prefetch_queue.h"

namespace breve {
namespace {

class Marker final : public Tracer {
 public:
  explicit Marker(Collection& collection)
      : collection_(collection), spaces_(collection.spaces), workTop_(spaces_.workList.data()) {}

  void run() {
    const auto markObject = [this](Object* object) { mark(compress(object)); };
    collection_.mutators.visitRoots(markObject);
    collection_.mutators.forEachPermanentMirror(markObject);
    collection_.strongRoots.visitAll(markObject);
    markObject(collection_.references.pending());
    finishTracing();

    collection_.references.process(*this);
    collection_.weakRoots.visitAll([this](Object*& root) {
      if (!isReached(compress(root))) root = nullptr;
    });
    spaces_.workList.clear();
  }

  bool isReached(Reference reference) const override {
    return spaces_.marks.isMarked(wordOf(reference));
  }

  void keep(Reference& place) override { mark(place); }

  void finishTracing() override {
    const Reference* bottom = spaces_.workList.data();
    PrefetchQueue<Object*> delayed;
    for (;;) {
      while (workTop_ != bottom && !delayed.isFull()) {
        Object* object = expand(*--workTop_);
        delayed.push(object, object);
      }
      if (delayed.isEmpty()) return;
      scan(delayed.pop());
    }
  }

 private:
  [[gnu::always_inline]] void mark(Reference reference) {
    if (reference == Reference::kNull || !spaces_.marks.mark(wordOf(reference))) return;
    *workTop_++ = reference;
  }

  [[gnu::always_inline]] void scan(Object* object) {
    const Class& type = *object->type;
    mark(compress(type.mirror));
    if (spaces_.canMove(object)) [[likely]] {
      spaces_.marks.markRange(wordOf(object), objectSize(object, type) / kObjectAlignment);
    }
    forEachStrongPlace(object, type,
                       [this](Reference place) __attribute__((always_inline)) { mark(place); });
    if (hasReferent(type.shape)) [[unlikely]] {
      collection_.references.discover(object, *this);
    }
  }

  Collection& collection_;
  Spaces& spaces_;
  Reference* workTop_;
};

class Compactor {
 public:
  explicit Compactor(Collection& collection)
      : collection_(collection),
        spaces_(collection.spaces),
        marks_(spaces_.marks),
        sources_{spaces_.old.filled(), spaces_.survivors().filled(), spaces_.eden.filled()},
        firstMoved_(marks_.findUnmarked(wordOf(sources_[0].data()), wordOf(spaces_.old.top()))),
        largeBegin_(wordOf(spaces_.large.bottom())),
        largeWords_(wordOf(spaces_.survivorPair[0].memory().data()) - largeBegin_) {}

  void run() {
    planDestinations();
    updateRoots();
    updateUnmovedObjects();

    std::byte* formerTop = spaces_.old.top();
    auto* unmovedEnd = reinterpret_cast<std::byte*>(objectAtWord(firstMoved_));
    spaces_.old.truncate(unmovedEnd);
    slide({unmovedEnd, formerTop});
    for (const std::span<std::byte> source : std::span(sources_).subspan(1)) slide(source);

    if (spaces_.poisons && spaces_.old.top() < formerTop) poison({spaces_.old.top(), formerTop});
    spaces_.emptyCopyable();
    cleanCards(sources_[0]);
  }

 private:
  void planDestinations() {
    auto next = static_cast<uint32_t>(wordOf(sources_[0].data()));
    for (const std::span<std::byte> source : sources_) {
      const size_t end = wordOf(source.data() + source.size());
      for (size_t block = wordOf(source.data()) / MarkBitmap::kBlockWords;
           block * MarkBitmap::kBlockWords < end; ++block) {
        spaces_.destinations[block] = next;
        next += marks_.countInBlock(block * MarkBitmap::kBlockWords);
      }
    }
  }

  [[gnu::always_inline]] void update(Reference& place) const {
    const size_t word = wordOf(place);
    if (word < firstMoved_ || word - largeBegin_ < largeWords_) return;
    place = static_cast<Reference>(spaces_.destinations[word / MarkBitmap::kBlockWords] +
                                   marks_.countBefore(word));
  }

  [[gnu::always_inline]] void updateFields(Object* object) const {
    forEachPlace(object, *object->type, collection_.references.referentOffset(),
                 [this](Reference& place) __attribute__((always_inline)) { update(place); });
  }

  void updateRoots() {
    const auto updateRoot = [this](Object*& root) {
      Reference reference = compress(root);
      update(reference);
      if (reference != compress(root)) root = expand(reference);
    };
    collection_.mutators.visitRoots(updateRoot);
    updateRoot(collection_.references.pending());
    for (RootTable* table : {&collection_.strongRoots, &collection_.weakRoots}) {
      table->visitAll(updateRoot);
      table->keepRecent([](Object*) { return false; });
    }
  }

  void updateUnmovedObjects() {
    const auto updateIfLive = [this](Object* object) {
      if (marks_.isMarked(wordOf(object))) updateFields(object);
    };
    spaces_.pinned.forEachObjectIn(spaces_.pinned.filled(), updateIfLive);
    cleanCards(spaces_.pinned.filled());
    for (const std::span<std::byte> array : spaces_.large.referenceArrays()) {
      updateIfLive(reinterpret_cast<Object*>(array.data()));
      cleanCards(array);
    }
    const size_t unmovedWords = firstMoved_ - wordOf(sources_[0].data());
    spaces_.old.forEachObjectIn(sources_[0].first(unmovedWords * kObjectAlignment),
                                [this](Object* object) { updateFields(object); });
  }

  // Moves each run of live objects as a whole.
  void slide(std::span<std::byte> source) {
    const size_t end = wordOf(source.data() + source.size());
    size_t word = marks_.findMarked(wordOf(source.data()), end);
    while (word < end) {
      const size_t runBegin = word;
      const size_t runEnd = marks_.findUnmarked(word, end);
      std::byte* destination = spaces_.old.top();
      while (word < runEnd) {
        Object* object = objectAtWord(word);
        const size_t size = objectSize(object, *object->type);
        updateFields(object);
        spaces_.old.allocate(size);
        word += size / kObjectAlignment;
      }
      std::memmove(destination, objectAtWord(runBegin), (runEnd - runBegin) * kObjectAlignment);
      word = marks_.findMarked(runEnd, end);
    }
  }

  Collection& collection_;
  Spaces& spaces_;
  const MarkBitmap& marks_;
  std::array<std::span<std::byte>, 3> sources_;  // the old generation first
  size_t firstMoved_;
  size_t largeBegin_;
  size_t largeWords_;
};

}  // namespace

void collectFull(Collection& collection) {
  Marker(collection).run();
  Compactor(collection).run();

  Spaces& spaces = collection.spaces;
  const auto isLive = [&](Object* unmoved) { return spaces.marks.isMarked(wordOf(unmoved)); };
  spaces.large.sweep(isLive);
  collection.mutators.unloadClasses(isLive);
  spaces.pinned.sweep(isLive);
  spaces.marks.clear();
  spaces.destinations.clear();
}

}  // namespace breve
