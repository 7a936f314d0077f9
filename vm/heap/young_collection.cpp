// A stack of places takes the place of Cheney's scan. It copies depth first, which leaves an object
// next to those that only it refers to, and those usually die with it.
#include <cstring>

#include "vm/heap/card_scan.h"
#include "vm/heap/collection.h"

namespace breve {
namespace {

// Beyond this size a call to memcpy beats a loop over words.
constexpr size_t kWordCopyLimit = 64;
// A worker takes this much of the survivor space at a time.
constexpr size_t kSurvivorBuffer = 8 * kKiB;
// So many places are updated between two looks at the time, and at the other workers.
constexpr size_t kBatchLength = 256;
// A place takes more memory than the reference in it, so only about a million wait at a time.
constexpr size_t kMostPackets = 2048;

// An object's header as plain words. Once the object is copied, they hold kForwarded and the copy's
// compressed address.
struct alignas(uint64_t) Header {
  static constexpr uint32_t kForwarded = 1;

  static Header forwardingTo(const void* copy) {
    return {kForwarded, static_cast<uint32_t>(wordOf(copy))};
  }

  uint32_t type;
  uint32_t status;
};

std::atomic_ref<Header> headerOf(Object* object) {
  return std::atomic_ref(*reinterpret_cast<Header*>(object));
}

[[gnu::always_inline]] inline void copyBody(Object* from, Object* to, size_t size) {
  if (size > kWordCopyLimit) {
    std::memcpy(to->addressOf(sizeof(Object)), from->addressOf(sizeof(Object)),
                size - sizeof(Object));
    return;
  }
  for (size_t offset = sizeof(Object); offset < size; offset += sizeof(uint64_t)) {
    to->set<uint64_t>(offset, from->get<uint64_t>(offset));
  }
}

// What the workers of one collection share.
struct Evacuation {
  Collection& collection;
  Tenuring tenuring;
  Marker* marker;
  ReferenceProcessor references{collection.referenceRules};
  WorkPool<Reference*> places{};        // each refers to an object that is young
  Mutex<LockRank::kPromotion> mutex{};  // for the target space, `references` and `survival`
  Survival survival{};
};

class Copier final : public Tracer {
 public:
  explicit Copier(Evacuation& evacuation, size_t worker = 0, bool isShared = false)
      : evacuation_(evacuation),
        spaces_(evacuation.collection.spaces),
        promoter_(spaces_.old.promoter(worker)),
        isShared_(isShared),
        tenuringAge_(std::min(evacuation.tenuring.age << Object::kAgeShift, Object::kAgeMask)),
        firstNotOld_(wordOf(spaces_.large.bottom())),
        places_(evacuation.places) {
    // Eden lies between the survivor spaces, so with either it makes one range.
    const std::span<std::byte> eden = spaces_.eden.memory();
    const std::span<std::byte> survivors = spaces_.survivors().memory();
    sourceBegin_ = wordOf(std::min(eden.data(), survivors.data()));
    sourceWords_ = wordsIn(eden.size() + survivors.size());
    if (evacuation.marker != nullptr) marking_.emplace(*evacuation.marker, isShared);
  }
  Copier(const Copier&) = delete;
  Copier& operator=(const Copier&) = delete;

  ~Copier() override {
    spaces_.old.notePromoted(survival_.promoted);
    const std::lock_guard lock(evacuation_.mutex);
    evacuation_.references.add(discovered_);
    spaces_.spareSurvivors().giveBack(survivors_.replace({}));
    Survival& total = evacuation_.survival;
    total = {total.kept + survival_.kept, total.promoted + survival_.promoted,
             total.again + survival_.again, total.overflowed || survival_.overflowed};
  }

  // Returns whether the root still refers to a young object.
  bool updateRoot(Object*& root) {
    Reference reference = compress(root);
    const bool isYoung = update(reference);
    if (reference != compress(root)) root = expand(reference);
    return isYoung;
  }

  void copyReachable(TimeIsUp timeIsUp) {
    places_.drain(timeIsUp, [this] {
      for (size_t i = 0; i < kBatchLength && !places_.isEmpty(); ++i) {
        Reference* place = places_.pop();
        prefetchLaterWork();
        if (update(*place)) dirtyCard(place);
      }
    });
  }

  bool isReached(Reference reference) const override {
    Object* object = expand(reference);
    if (isInSource(reference))
      return headerOf(object).load(std::memory_order_relaxed).type == Header::kForwarded;
    return spaces_.large.isReached(object);
  }

  [[gnu::always_inline]] void keep(Reference& place) override {
    if (isInSource(place)) {
      __builtin_prefetch(expand(place), 1);
      places_.push(&place);
    } else if (reachUnmoved(place)) {
      dirtyCard(&place);
    }
  }

  bool isInSource(Reference reference) const {
    return wordOf(reference) - sourceBegin_ < sourceWords_;
  }

 private:
  // The places that wait deep in the stack, and their objects, have long left the cache.
  [[gnu::always_inline]] void prefetchLaterWork() const {
    __builtin_prefetch(places_.peek(WorkStack<Reference*>::kDeepestPeek), 1);
    if (const Reference* place = places_.peek(WorkStack<Reference*>::kDeepestPeek / 4)) {
      __builtin_prefetch(expand(*place), 1);
    }
  }

  // Returns whether the place still refers to a young object.
  [[gnu::always_inline]] bool update(Reference& place) {
    if (!isInSource(place)) [[unlikely]] {
      return reachUnmoved(place);
    }
    const Reference copy = evacuate(expand(place));
    place = copy;
    return wordOf(copy) >= firstNotOld_;
  }

  // For what is tenured, large or already copied. Returns whether it is young.
  [[gnu::always_inline]] bool reachUnmoved(Reference reference) {
    if (marking_) marking_->mark(reference);
    if (wordOf(reference) < firstNotOld_) return false;
    return spaces_.isCopyable(expand(reference)) || spaces_.large.reach(expand(reference));
  }

  [[gnu::always_inline]] Reference evacuate(Object* object) {
    Header header = headerOf(object).load(std::memory_order_relaxed);
    if (header.type == Header::kForwarded) return static_cast<Reference>(header.status);
    const Class& type = *reinterpret_cast<Class*>(uintptr_t{header.type});
    const size_t size = objectSize(object, type);
    const uint32_t age = header.status & Object::kAgeMask;
    const bool staysYoung = age < tenuringAge_ && (size <= survivors_.room() || refill(size));
    std::byte* memory = staysYoung ? survivors_.take(size) : promoter_.allocate(size);
    // Other workers use only the copy's address, so nothing needs to be ordered.
    if (!isShared_) {
      headerOf(object).store(Header::forwardingTo(memory), std::memory_order_relaxed);
    } else if (!headerOf(object).compare_exchange_strong(header, Header::forwardingTo(memory),
                                                         std::memory_order_relaxed)) {
      survivors_.undo(memory, size);
      promoter_.undo(memory, size);
      return static_cast<Reference>(header.status);
    }

    auto* copy = reinterpret_cast<Object*>(memory);
    if (age != 0) survival_.again += size;
    if (staysYoung) {
      header.status += 1U << Object::kAgeShift;
      survival_.kept += size;
    } else {
      spaces_.old.noteObject(copy, isShared_);
      if (marking_) marking_->markPromoted(copy, size);
      survival_.promoted += size;
    }
    headerOf(copy).store(header, std::memory_order_relaxed);
    copyBody(object, copy, size);
    if (type.shape != Shape::kPrimitiveArray) scan(copy, type);
    return compress(copy);
  }

  // The places are pushed from the last to the first, so that they are copied in order.
  [[gnu::always_inline]] void scan(Object* copy, const Class& type) {
    forEachRun(copy, type,
               [this](const Reference* begin, Reference* end) __attribute__((always_inline)) {
                 while (end != begin) keep(*--end);
               });
    if (marking_) marking_->mark(type.mirror);
    if (hasReferent(type.shape)) [[unlikely]] {
      discover(copy);
    }
  }

  [[gnu::noinline]] void discover(Object* reference) {
    if (evacuation_.references.discover(reference, *this)) discovered_.push_back(reference);
  }

  // False if the survivor space is full.
  [[gnu::noinline]] bool refill(size_t size) {
    const std::lock_guard lock(evacuation_.mutex);
    YoungSpace& target = spaces_.spareSurvivors();
    const size_t capacity = evacuation_.tenuring.survivorCapacity;
    const size_t room = capacity - std::min(capacity, target.used());
    const std::span<std::byte> memory =
        room < size
            ? std::span<std::byte>()
            : target.take(size, std::clamp(kSurvivorBuffer, size, room) & -objectAlignment());
    if (memory.empty()) {
      survival_.overflowed = true;
      if (size < kSurvivorBuffer) tenuringAge_ = 0;
      return false;
    }
    if (!survivors_.tryToExtend(memory)) survivors_.replace(memory);
    return true;
  }

  Evacuation& evacuation_;
  Spaces& spaces_;
  OldSpace::Promoter& promoter_;
  CopyBuffer survivors_;
  const bool isShared_;
  uint32_t tenuringAge_;  // in the status word's position
  const size_t firstNotOld_;
  size_t sourceBegin_;
  size_t sourceWords_;
  Survival survival_{};
  std::vector<Object*> discovered_;
  std::optional<Marker::Worker> marking_;
  WorkStack<Reference*> places_;
};

// While this exists, each pinned array that would be copied is forwarded to itself.
class PinnedArrays {
 public:
  explicit PinnedArrays(Evacuation& evacuation) {
    const Copier copier(evacuation);
    evacuation.collection.mutators.forEachPinnedArray([&](Object* array) {
      if (!copier.isInSource(compress(array)) || copier.isReached(compress(array))) return;
      extents_.emplace_back(reinterpret_cast<std::byte*>(array), objectSize(array, *array->type));
      headers_.push_back(headerOf(array).exchange(Header::forwardingTo(array)));
    });
  }
  PinnedArrays(const PinnedArrays&) = delete;
  PinnedArrays& operator=(const PinnedArrays&) = delete;
  ~PinnedArrays() {
    for (size_t i = 0; i < extents_.size(); ++i) {
      headerOf(reinterpret_cast<Object*>(extents_[i].data())) = headers_[i];
    }
  }

  std::span<const std::span<std::byte>> extents() const { return extents_; }

 private:
  std::vector<std::span<std::byte>> extents_;
  std::vector<Header> headers_;
};

void copyReachable(Evacuation& evacuation) {
  const auto isDone = [&] { return evacuation.places.isEmpty(); };
  if (isDone()) return;
  evacuation.collection.staffing.share(kNoTimeLimit, isDone, [&](Shift shift) {
    Copier(evacuation, shift.worker, shift.isShared).copyReachable(shift.timeIsUp);
  });
}

// Runs one step that is not shared, and then copies what that has led to.
void copyFrom(Evacuation& evacuation, FunctionRef<void(Copier&)> step) {
  {
    Copier copier(evacuation);
    step(copier);
  }
  copyReachable(evacuation);
}

}  // namespace

std::optional<Survival> collectYoung(Collection& collection, Tenuring tenuring, Marker* marker,
                                     TimeIsUp timeIsUpForCards) {
  Evacuation evacuation{collection, tenuring, marker};
  CardScan cards(collection, marker, evacuation.places);
  const auto hasManyPlaces = [&] { return evacuation.places.packets() > kMostPackets; };
  cards.run([&] { return hasManyPlaces() || (cards.mayBeLeft() && timeIsUpForCards()); });
  if (!cards.isDone() && !hasManyPlaces()) {
    cards.leave();
    return std::nullopt;
  }

  const PinnedArrays pinned(evacuation);
  while (!cards.isDone()) {
    copyReachable(evacuation);
    cards.run(hasManyPlaces);
  }
  Object*& pending = collection.pendingReferences;
  copyFrom(evacuation, [&](Copier& copier) {
    const auto update = [&](Object*& root) { return copier.updateRoot(root); };
    collection.mutators.visitRecentRoots(update, marker != nullptr);
    collection.strongRoots.visitRecent([&](Object*& root) { update(root); });
    update(pending);
  });
  copyFrom(evacuation,
           [&](Copier& copier) { evacuation.references.clearWeakAndRevive(copier, pending); });
  copyFrom(evacuation, [&](Copier& copier) {
    evacuation.references.clearPhantom(copier, pending);
    collection.weakRoots.visitRecent([&](Object*& root) {
      if (!collection.spaces.isYoung(root)) return;
      if (!copier.isReached(compress(root))) root = nullptr;
      copier.updateRoot(root);
    });
  });

  Spaces& spaces = collection.spaces;
  spaces.large.sweepYoung([&](const Object* tenured) {
    if (marker != nullptr) spaces.tables.marks.set(wordOf(tenured));
  });
  spaces.eden.empty(pinned.extents(), spaces.poisons);
  spaces.survivors().empty(pinned.extents(), spaces.poisons);
  spaces.occupiedSurvivor = 1 - spaces.occupiedSurvivor;
  const auto isYoung = [&](Object* object) { return spaces.isYoung(object); };
  collection.strongRoots.keepRecent(isYoung);
  collection.weakRoots.keepRecent(isYoung);
  evacuation.survival.cards = cards.dirtyCards();
  return evacuation.survival;
}

}  // namespace breve
