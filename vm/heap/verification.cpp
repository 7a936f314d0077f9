#include <fmt/core.h>

#include "vm/base/fatal.h"
#include "vm/heap/collection.h"

namespace breve {
namespace {

class HeapVerifier {
 public:
  explicit HeapVerifier(Collection& collection)
      : collection_(collection), spaces_(collection.spaces), workTop_(spaces_.workList.data()) {}

  void run() {
    const auto reachRoot = [this](Object* root) { reach(root); };
    collection_.mutators.visitRoots(reachRoot);
    collection_.mutators.forEachPermanentMirror(reachRoot);
    collection_.strongRoots.visitAll(reachRoot);
    collection_.weakRoots.visitAll(reachRoot);
    reach(collection_.references.pending());
    while (workTop_ != spaces_.workList.data()) checkFields(expand(*--workTop_));
    spaces_.marks.clear();
  }

 private:
  [[noreturn]] void fail(std::string_view problem, const void* address) const {
    const std::string_view holder = holder_ == nullptr ? "a root" : holder_->type->name;
    fatal(fmt::format("the heap is corrupt: {} at {}, reached from {} at {}", problem, address,
                      holder, static_cast<const void*>(holder_)));
  }

  // Eden has gaps between its TLABs and cannot be walked, so any young address is accepted.
  bool startsObject(Object* object) const {
    if (addressOf(object) % kObjectAlignment != 0) return false;
    if (spaces_.isLarge(object)) return spaces_.large.startsArray(object);
    bool found = false;
    const auto compare = [&](const Object* candidate) { found |= candidate == object; };
    auto* begin = reinterpret_cast<std::byte*>(object);
    const std::span<std::byte> window(begin - addressOf(object) % kCardSize, begin + 1);
    if (spaces_.old.contains(object)) spaces_.old.forEachObjectIn(window, compare);
    if (spaces_.pinned.contains(object)) spaces_.pinned.forEachObjectIn(window, compare);
    return found || spaces_.eden.contains(object) || spaces_.survivors().contains(object);
  }

  void reach(Object* object) {
    if (object == nullptr) return;
    if (addressOf(object) >= kReferenceLimit) fail("an address beyond the heap", object);
    if (!spaces_.marks.mark(wordOf(object))) return;
    if (!startsObject(object)) fail("no object", object);
    const uintptr_t type = addressOf(object->type.get());
    if (type == 0 || type >= kNearLimit || type % alignof(Class) != 0 ||
        object->type->shape > Shape::kPhantomReference) {
      fail("a bad class word", object);
    }
    *workTop_++ = compress(object);
  }

  void checkFields(Object* object) {
    holder_ = object;
    const Class& type = *object->type;
    if (isArrayShape(type.shape) && object->asArray()->length < 0) fail("a bad length", object);
    reach(type.mirror);
    forEachPlace(object, type, collection_.references.referentOffset(), [&](Reference& place) {
      reach(expand(place));
      if (spaces_.isYoung(expand(place)) && !spaces_.isCopyable(object) &&
          cardTable[cardIndex(&place)] != kDirtyCard) {
        fail("a clean card for a young reference", &place);
      }
    });
  }

  Collection& collection_;
  Spaces& spaces_;
  Reference* workTop_;
  Object* holder_ = nullptr;
};

}  // namespace

void verifyHeap(Collection& collection) { HeapVerifier(collection).run(); }

}  // namespace breve
