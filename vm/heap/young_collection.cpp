// A work list takes the place of Cheney's scan: it copies nearly depth first, which leaves an
// object close to those that it refers to.
#include <cstring>

#include "vm/heap/collection.h"
#include "vm/heap/prefetch_queue.h"

namespace breve {
namespace {

constexpr uint32_t kAgeMask = (1U << Object::kHashShift) - (1U << Object::kAgeShift);
// Beyond this size a call to memcpy beats a loop over words.
constexpr size_t kWordCopyLimit = 64;
// The work list's memory is given back after a collection that copied this much.
constexpr size_t kLargeCollection = 4 * kMiB;

// An object's header as plain words. Once the object is copied, they hold kForwarded and the copy's
// compressed address.
struct Header {
  static constexpr uint32_t kForwarded = 1;

  uint32_t type;
  uint32_t status;
};

Header& headerOf(Object* object) { return *reinterpret_cast<Header*>(object); }

[[gnu::always_inline]] inline void copyBody(Object* from, Object* to, size_t size) {
  if (size > kWordCopyLimit) {
    std::memcpy(static_cast<void*>(to), from, size);
    return;
  }
  for (size_t offset = sizeof(Object); offset < size; offset += sizeof(uint64_t)) {
    to->set<uint64_t>(offset, from->get<uint64_t>(offset));
  }
}

class YoungCollector final : public Tracer {
 public:
  YoungCollector(Collection& collection, Tenuring tenuring)
      : collection_(collection),
        spaces_(collection.spaces),
        target_(spaces_.spareSurvivors()),
        targetLimit_(target_.top() + std::min(tenuring.survivorCapacity, target_.room())),
        tenuringAge_(std::min(tenuring.age << Object::kAgeShift, kAgeMask)),
        firstNotOld_(wordOf(spaces_.large.bottom())),
        workTop_(spaces_.workList.data()) {
    // Eden lies between the survivor regions, so with either it makes one range.
    const std::span<std::byte> eden = spaces_.eden.memory();
    const std::span<std::byte> survivors = spaces_.survivors().memory();
    sourceBegin_ = wordOf(std::min(eden.data(), survivors.data()));
    sourceWords_ = (eden.size() + survivors.size()) / kObjectAlignment;
  }

  Survival run() {
    const size_t oldBefore = spaces_.old.used();
    scanDirtyCards();
    const auto visitRoot = [this](Object*& root) { updateRoot(root); };
    collection_.mutators.visitRoots(visitRoot);
    collection_.strongRoots.visitRecent(visitRoot);
    updateRoot(collection_.references.pending());
    finishTracing();

    collection_.references.process(*this);
    collection_.weakRoots.visitRecent([this](Object*& root) {
      if (!isReached(compress(root))) root = nullptr;
      updateRoot(root);
    });

    spaces_.large.sweepYoung();
    spaces_.emptyCopyable();
    spaces_.occupiedSurvivor = 1 - spaces_.occupiedSurvivor;
    const auto isYoung = [this](Object* object) { return spaces_.isYoung(object); };
    collection_.strongRoots.keepRecent(isYoung);
    collection_.weakRoots.keepRecent(isYoung);
    const size_t promoted = spaces_.old.used() - oldBefore;
    if (promoted > kLargeCollection) spaces_.workList.clear();
    return {.kept = target_.used(), .promoted = promoted, .overflowed = overflowed_};
  }

  bool isReached(Reference reference) const override {
    Object* object = expand(reference);
    if (isInSource(reference)) return headerOf(object).type == Header::kForwarded;
    return !spaces_.isLarge(object) || spaces_.large.isReached(object);
  }

  void keep(Reference& place) override {
    if (update(place)) dirtyCard(&place);
  }

  void finishTracing() override {
    const Reference* bottom = spaces_.workList.data();
    for (;;) {
      while (workTop_ != bottom) scan(expand(*--workTop_));
      if (delayed_.isEmpty()) return;
      finishDelayed();
    }
  }

 private:
  [[gnu::always_inline]] void scan(Object* object) {
    const Class& type = *object->type;
    forEachStrongPlace(object, type, [this](Reference& place) __attribute__((always_inline)) {
      updateSoon(place);
    });
    if (hasReferent(type.shape)) [[unlikely]] {
      collection_.references.discover(object, *this);
    }
  }

  [[gnu::always_inline]] void updateSoon(Reference& place) {
    const Reference reference = place;
    if (wordOf(reference) < firstNotOld_) return;
    if (!isInSource(reference)) [[unlikely]] {
      if (reachUnmoved(expand(reference))) dirtyCard(&place);
      return;
    }
    if (delayed_.isFull()) finishDelayed();
    delayed_.push(&place, expand(reference));
  }

  [[gnu::always_inline]] void finishDelayed() {
    Reference* place = delayed_.pop();
    const Reference copy = evacuate(expand(*place));
    *place = copy;
    if (wordOf(copy) >= firstNotOld_) dirtyCard(place);
  }

  // For a large array, or an object that was already copied. Returns whether it is young.
  bool reachUnmoved(const Object* object) {
    if (spaces_.isCopyable(object)) return true;
    spaces_.large.reach(object);
    return spaces_.large.isYoung(object);
  }
  bool isInSource(Reference reference) const {
    return wordOf(reference) - sourceBegin_ < sourceWords_;
  }

  [[gnu::always_inline]] Reference evacuate(Object* object) {
    Header header = headerOf(object);
    if (header.type == Header::kForwarded) return static_cast<Reference>(header.status);
    const Class& type = *object->type;
    const size_t size = objectSize(object, type);
    const bool staysYoung = (header.status & kAgeMask) < tenuringAge_;
    Object* copy = nullptr;
    if (staysYoung && target_.top() + size <= targetLimit_) {
      copy = reinterpret_cast<Object*>(target_.take(size));
      header.status += 1U << Object::kAgeShift;
    } else {
      copy = spaces_.old.allocate(size);
      overflowed_ |= staysYoung;
    }
    copyBody(object, copy, size);
    headerOf(copy) = header;
    headerOf(object) = {Header::kForwarded, static_cast<uint32_t>(compress(copy))};
    if (type.shape != Shape::kPrimitiveArray) *workTop_++ = compress(copy);
    return compress(copy);
  }

  // Returns whether the place still refers to a young object.
  bool update(Reference& place) {
    const Reference reference = place;
    if (wordOf(reference) < firstNotOld_) return false;
    Object* object = expand(reference);
    if (isInSource(reference)) [[likely]] {
      const Reference copy = evacuate(object);
      place = copy;
      return wordOf(copy) >= firstNotOld_;
    }
    return reachUnmoved(object);
  }

  void updateRoot(Object*& root) {
    Reference reference = compress(root);
    if (wordOf(reference) < firstNotOld_) return;
    update(reference);
    root = expand(reference);
  }

  // The referent of a tenured reference object counts as strong.
  void scanWithin(Object* object, std::span<std::byte> window) {
    forEachPlaceWithin(object, collection_.references.referentOffset(), window,
                       [this](Reference& place)
                           __attribute__((always_inline)) { updateSoon(place); });
  }

  // Must run before the roots are visited: cleaning the old generation's last card must not undo
  // what a promotion dirtied.
  void scanDirtyCards() {
    takeDirtyCards(spaces_.old.filled(), [this](std::span<std::byte> window) {
      spaces_.old.forEachObjectIn(window, [&](Object* object) { scanWithin(object, window); });
    });
    takeDirtyCards(spaces_.pinned.filled(), [this](std::span<std::byte> window) {
      spaces_.pinned.forEachObjectIn(window, [&](Object* object) { scanWithin(object, window); });
    });
    for (const std::span<std::byte> array : spaces_.large.referenceArrays()) {
      takeDirtyCards(array, [&](std::span<std::byte> window) {
        scanWithin(reinterpret_cast<Object*>(array.data()), window);
      });
    }
  }

  Collection& collection_;
  Spaces& spaces_;
  Region& target_;
  const std::byte* targetLimit_;
  uint32_t tenuringAge_;  // in the status word's position
  size_t firstNotOld_;
  size_t sourceBegin_;
  size_t sourceWords_;
  Reference* workTop_;
  PrefetchQueue<Reference*> delayed_;
  bool overflowed_ = false;
};

}  // namespace

Survival collectYoung(Collection& collection, Tenuring tenuring) {
  return YoungCollector(collection, tenuring).run();
}

}  // namespace breve
