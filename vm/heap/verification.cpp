#include <fmt/core.h>

#include "vm/base/fatal.h"
#include "vm/heap/cards.h"
#include "vm/heap/collection.h"

namespace breve {
namespace {

class HeapVerifier {
 public:
  HeapVerifier(Collection& collection, bool isMarked)
      : collection_(collection),
        spaces_(collection.spaces),
        isMarked_(isMarked),
        seen_(spaces_.memory.data() + spaces_.memory.size()) {}

  void run() {
    const auto reachRoot = [this](Object* root) { reach(root); };
    collection_.mutators.visitRoots(reachRoot);
    collection_.strongRoots.visitAll(reachRoot);
    collection_.weakRoots.visitAll(reachRoot);
    reach(collection_.pendingReferences);
    while (!work_.empty()) {
      Object* object = work_.back();
      work_.pop_back();
      checkFields(object);
    }
  }

 private:
  [[noreturn]] void fail(std::string_view problem, const void* address) const {
    const std::string_view holder = holder_ == nullptr ? "a root" : holder_->type->name;
    fatal(fmt::format("the heap is corrupt: {} at {}, reached from {} at {}", problem, address,
                      holder, static_cast<const void*>(holder_)));
  }

  // Eden has gaps between its TLABs and cannot be walked, so any young address is accepted.
  bool startsObject(Object* object) const {
    if (addressOf(object) % objectAlignment() != 0) return false;
    if (spaces_.isLarge(object)) return spaces_.large.startsArray(object);
    if (spaces_.old.contains(object)) return spaces_.old.startsObject(object);
    bool found = std::ranges::any_of(spaces_.youngSpaces(),
                                     [&](YoungSpace* space) { return space->contains(object); });
    if (spaces_.pinned.contains(object)) {
      spaces_.pinned.forEachObjectIn({reinterpret_cast<std::byte*>(object), 1},
                                     [&](const Object* other) { found |= other == object; });
    }
    return found;
  }

  void reach(Object* object) {
    if (object == nullptr) return;
    if (addressOf(object) > addressOf(&spaces_.memory.back()))
      fail("an address beyond the heap", object);
    if (!seen_.set(wordOf(object))) return;
    if (!startsObject(object)) fail("no object", object);
    if (isMarked_ && !spaces_.isYoung(object) && !spaces_.tables.marks.isSet(wordOf(object)))
      fail("an object that marking has missed", object);
    const uintptr_t type = addressOf(object->type.get());
    if (type == 0 || type >= kNearLimit || type % alignof(Class) != 0 ||
        object->type->shape > Shape::kPhantomReference) {
      fail("a bad class word", object);
    }
    work_.push_back(object);
  }

  void checkFields(Object* object) {
    holder_ = object;
    const Class& type = *object->type;
    if (isArrayShape(type.shape) && object->asArray()->length < 0) fail("a bad length", object);
    reach(type.mirror);
    forEachPlace(object, type, collection_.referenceRules.fields.referent, [&](Reference& place) {
      reach(expand(place));
      if (spaces_.isYoung(expand(place)) && !spaces_.isCopyable(object) &&
          cardTable[cardIndex(&place)] != kDirtyCard) {
        fail("a clean card for a young reference", &place);
      }
    });
  }

  Collection& collection_;
  Spaces& spaces_;
  bool isMarked_;
  HeapBitmap seen_;
  std::vector<Object*> work_;
  Object* holder_ = nullptr;
};

}  // namespace

void verifyHeap(Collection& collection, bool isMarked) { HeapVerifier(collection, isMarked).run(); }

}  // namespace breve
