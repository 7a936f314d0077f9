// Mark, then slide. An object's new address comes from the mark bitmap alone: that of the first
// live word in its block, plus the live words before it. So no header is disturbed, and a single
// pass both updates references and moves objects (as in Kermany and Petrank's Compressor).
#include <array>
#include <cstring>

#include "vm/heap/cards.h"
#include "vm/heap/collection.h"

namespace breve {
namespace {

void markWholeHeap(Collection& collection) {
  Marker marker(collection.spaces, Marker::Scope::kWholeHeap,
                ReferenceProcessor(collection.referenceRules));
  const auto markFrom = [&](FunctionRef<void(Marker::Worker&)> step) {
    {
      Marker::Worker worker(marker);
      step(worker);
    }
    marker.trace(collection.staffing, kNoTimeLimit);
  };
  markFrom([&](Marker::Worker& worker) {
    const auto mark = [&](Object* root) { worker.mark(root); };
    collection.mutators.visitRoots(mark);
    collection.strongRoots.visitAll(mark);
    mark(collection.pendingReferences);
  });
  markFrom([&](Marker::Worker& worker) {
    marker.references().clearWeakAndRevive(worker, collection.pendingReferences);
  });
  clearUnmarked(collection, marker);
}

class Compactor {
 public:
  explicit Compactor(Collection& collection)
      : collection_(collection),
        spaces_(collection.spaces),
        marks_(spaces_.tables.marks),
        sources_{spaces_.old.filled(), spaces_.survivorPair[0].occupied(),
                 spaces_.survivorPair[1].occupied(), spaces_.eden.occupied()},
        firstMoved_(marks_.findClear(wordOf(sources_[0].data()), wordOf(spaces_.old.top()))),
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
    for (YoungSpace* space : spaces_.youngSpaces()) space->empty({}, spaces_.poisons);
    cleanCards(sources_[0]);
  }

 private:
  void planDestinations() {
    auto next = static_cast<uint32_t>(wordOf(sources_[0].data()));
    for (const std::span<std::byte> source : sources_) {
      const size_t end = wordOf(source.data() + source.size());
      for (size_t block = wordOf(source.data()) / HeapBitmap::kBlockWords;
           block * HeapBitmap::kBlockWords < end; ++block) {
        spaces_.tables.destinations[block] = next;
        next += marks_.countInBlock(block * HeapBitmap::kBlockWords);
      }
    }
  }

  [[gnu::always_inline]] void update(Reference& place) const {
    const size_t word = wordOf(place);
    if (word < firstMoved_ || word - largeBegin_ < largeWords_) return;
    place = static_cast<Reference>(spaces_.tables.destinations[word / HeapBitmap::kBlockWords] +
                                   marks_.countBefore(word));
  }

  [[gnu::always_inline]] void updateFields(Object* object) const {
    forEachPlace(object, *object->type, collection_.referenceRules.fields.referent,
                 [this](Reference& place) __attribute__((always_inline)) { update(place); });
  }

  void updateRoots() {
    const auto updateRoot = [this](Object*& root) {
      Reference reference = compress(root);
      update(reference);
      if (reference != compress(root)) root = expand(reference);
    };
    collection_.mutators.visitRoots(updateRoot);
    updateRoot(collection_.pendingReferences);
    for (RootTable* table : {&collection_.strongRoots, &collection_.weakRoots}) {
      table->visitAll(updateRoot);
      table->keepRecent([](Object*) { return false; });
    }
  }

  void updateUnmovedObjects() {
    const auto updateIfLive = [this](Object* object) {
      if (marks_.isSet(wordOf(object))) updateFields(object);
    };
    spaces_.pinned.forEachObjectIn(spaces_.pinned.filled(), updateIfLive);
    cleanCards(spaces_.pinned.filled());
    for (const std::span<std::byte> array : spaces_.large.referenceArrays()) {
      updateIfLive(reinterpret_cast<Object*>(array.data()));
      cleanCards(array);
    }
    for (size_t word = wordOf(sources_[0].data()); word < firstMoved_;) {
      Object* object = objectAtWord(word);
      updateFields(object);
      word += wordsIn(objectSize(object, *object->type));
    }
  }

  // Moves each run of live objects as a whole.
  void slide(std::span<std::byte> source) {
    const size_t end = wordOf(source.data() + source.size());
    size_t word = marks_.findSet(wordOf(source.data()), end);
    while (word < end) {
      const size_t runBegin = word;
      const size_t runEnd = marks_.findClear(word, end);
      std::byte* destination = spaces_.old.top();
      while (word < runEnd) {
        Object* object = objectAtWord(word);
        const size_t size = objectSize(object, *object->type);
        updateFields(object);
        spaces_.old.append(size);
        word += wordsIn(size);
      }
      std::memmove(destination, objectAtWord(runBegin), (runEnd - runBegin) * objectAlignment());
      word = marks_.findSet(runEnd, end);
    }
  }

  Collection& collection_;
  Spaces& spaces_;
  const HeapBitmap& marks_;
  std::array<std::span<std::byte>, 4> sources_;  // the old generation first
  size_t firstMoved_;
  size_t largeBegin_;
  size_t largeWords_;
};

}  // namespace

void clearUnmarked(Collection& collection, Marker& marker) {
  Marker::Worker worker(marker);
  marker.references().clearPhantom(worker, collection.pendingReferences);
  collection.weakRoots.visitAll([&](Object*& root) {
    if (!worker.isReached(compress(root))) root = nullptr;
  });
}

void freeUnmarked(Collection& collection) {
  Spaces& spaces = collection.spaces;
  const auto isLive = [&](Object* unmoved) { return spaces.tables.marks.isSet(wordOf(unmoved)); };
  spaces.large.sweepTenured(isLive);
  collection.mutators.unloadClasses(isLive);
  spaces.pinned.sweep(isLive);
}

void collectFull(Collection& collection) {
  Spaces& spaces = collection.spaces;
  markWholeHeap(collection);
  Compactor(collection).run();
  spaces.large.tenureAll();
  freeUnmarked(collection);
  spaces.tables.marks.clear();
  spaces.tables.destinations.clear();
}

}  // namespace breve
