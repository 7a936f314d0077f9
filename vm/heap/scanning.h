// An object's size and the places where it holds references, as its class describes them.
#pragma once

#include <algorithm>

#include "vm/heap/side_table.h"
#include "vm/model/class.h"

namespace breve {

inline bool isArrayShape(Shape shape) {
  return shape == Shape::kPrimitiveArray || shape == Shape::kReferenceArray;
}

// Whether instances are java.lang.ref.References.
inline bool hasReferent(Shape shape) { return shape >= Shape::kSoftReference; }

inline size_t arraySize(const Class& arrayType, int32_t length) {
  const size_t elementBytes = static_cast<size_t>(length) << arrayType.elementShift;
  return alignUp(kArrayBaseOffset + elementBytes, objectAlignment());
}

// The size of any object but a mirror.
inline size_t objectSize(Object* object, const Class& type) {
  return isArrayShape(type.shape) ? arraySize(type, object->asArray()->length) : type.instanceSize;
}

// The word before a mirror says where its static references are, so scanning it never reads the
// mirrored class, which may be unfinished or gone.
inline ReferenceRun& staticReferencesOf(Object* mirror) {
  return reinterpret_cast<ReferenceRun*>(mirror)[-1];
}

inline Reference* placeIn(Object* object, uint32_t offset) {
  return static_cast<Reference*>(object->addressOf(offset));
}

// Calls visit(begin, end) with each run of references, leaving out a Reference's referent.
template <typename Visitor>
[[gnu::always_inline]] inline void forEachRun(Object* object, const Class& type, Visitor visit) {
  const auto visitFields = [&](ReferenceRun run) __attribute__((always_inline)) {
    visit(placeIn(object, run.offset), placeIn(object, run.offset) + run.count);
  };
  if (type.shape == Shape::kReferenceArray) {
    const std::span<Reference> elements = object->asArray()->elements<Reference>();
    visit(elements.data(), elements.data() + elements.size());
    return;
  }
  for (const ReferenceRun run : type.references) visitFields(run);
  if (type.shape == Shape::kMirror) [[unlikely]] {
    visitFields(staticReferencesOf(object));
  }
}

// Calls visit(Reference&) with each place but a referent.
template <typename Visitor>
[[gnu::always_inline]] inline void forEachStrongPlace(Object* object, const Class& type,
                                                      Visitor visit) {
  forEachRun(object, type,
             [&](Reference* begin, const Reference* end) __attribute__((always_inline)) {
               for (Reference* place = begin; place < end; ++place) visit(*place);
             });
}

// Calls visit(Reference&) with each place, a referent included.
template <typename Visitor>
[[gnu::always_inline]] inline void forEachPlace(Object* object, const Class& type,
                                                uint32_t referentOffset, Visitor visit) {
  forEachStrongPlace(object, type, visit);
  if (hasReferent(type.shape)) visit(*placeIn(object, referentOffset));
}

// Like forEachPlace, but only for the places that lie within `window`.
template <typename Visitor>
[[gnu::always_inline]] inline void forEachPlaceWithin(Object* object, uint32_t referentOffset,
                                                      std::span<std::byte> window, Visitor visit) {
  auto* first = reinterpret_cast<Reference*>(window.data());
  auto* limit = reinterpret_cast<Reference*>(window.data() + window.size());
  const auto visitRun = [&](Reference* begin, Reference* end) __attribute__((always_inline)) {
    end = std::min(end, limit);
    for (Reference* place = std::max(begin, first); place < end; ++place) visit(*place);
  };
  const Class& type = *object->type;
  forEachRun(object, type, visitRun);
  if (hasReferent(type.shape)) {
    visitRun(placeIn(object, referentOffset), placeIn(object, referentOffset) + 1);
  }
}

}  // namespace breve
