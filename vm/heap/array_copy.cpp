#include "vm/heap/array_copy.h"

#include <cstring>

#include "vm/base/no_safepoint.h"
#include "vm/heap/cards.h"
#include "vm/heap/scanning.h"

namespace breve {
namespace {

// The arrays differ in class, so they do not overlap.
[[gnu::noinline]] bool copyChecked(Array& source, int32_t sourceIndex, Array& destination,
                                   int32_t destinationIndex, int32_t length) {
  const Class& wanted = *destination.type->component;
  for (int32_t i = 0; i < length; ++i) {
    Object* element = source.at(sourceIndex + i);
    if (element != nullptr && !element->type->isSubtypeOf(wanted)) return false;
    destination.put(destinationIndex + i, element);
  }
  return true;
}

}  // namespace

void dirtyCards(std::span<const Reference> places) {
  if (places.empty()) return;
  const size_t first = cardIndex(&places.front());
  const size_t last = cardIndex(&places.back());
  dirtyCard(&places.front());
  dirtyCard(&places.back());
  if (last - first > 1) std::memset(cardTable + first, kDirtyCard, last - first);
}

bool tryCopyArray(Object* source, int32_t sourceIndex, Object* destination,
                  int32_t destinationIndex, int32_t length) {
  const NoSafepoint noSafepoint;
  if (source == nullptr || destination == nullptr) return false;
  const Class& type = *source->type;
  Array& from = *source->asArray();
  Array& to = *destination->asArray();
  if (!haveLikeElements(type, *to.type) ||
      !isCopyInBounds(from, sourceIndex, to, destinationIndex, length))
    return false;
  if (type.shape == Shape::kReferenceArray) {
    if (to.type != &type && !type.isSubtypeOf(*to.type))
      return copyChecked(from, sourceIndex, to, destinationIndex, length);
    // The cards may be marked before the stores, since no collection can come in between.
    dirtyCards(to.elements<Reference>().subspan(destinationIndex, length));
  }
  copyElements(type.elementShift, from, sourceIndex, to, destinationIndex, length);
  return true;
}

}  // namespace breve
