// System.arraycopy. The checks come in HotSpot's order and fail with its messages.
#include <fmt/core.h>

#include <cstring>

#include "vm/heap/cards.h"
#include "vm/heap/element_copy.h"
#include "vm/heap/heap.h"
#include "vm/heap/scanning.h"
#include "vm/library/exceptions.h"

namespace breve {
namespace {

std::string elementName(const Class& arrayType) {
  return arrayType.shape == Shape::kReferenceArray ? "object array"
                                                   : arrayType.component->externalName();
}

std::string typeMismatch(std::string_view from, std::string_view to) {
  return fmt::format("type mismatch: can not copy {}[] into {}[]", from, to);
}

[[noreturn]] void fail(Thread& thread, const LibraryClass& type, std::string_view problem) {
  raise(thread, type, fmt::format("arraycopy: {}", problem));
}

[[noreturn, gnu::cold, gnu::noinline]] void throwBadTypes(Thread& thread, const Class& from,
                                                          const Class& to) {
  std::string problem;
  if (!from.isArray()) {
    problem = fmt::format("source type {} is not an array", from.externalName());
  } else if (!to.isArray()) {
    problem = fmt::format("destination type {} is not an array", to.externalName());
  } else {
    problem = typeMismatch(elementName(from), elementName(to));
  }
  fail(thread, library::arrayStoreException, problem);
}

[[noreturn, gnu::cold, gnu::noinline]] void throwBadRange(Thread& thread, const Array& source,
                                                          int64_t sourceIndex,
                                                          const Array& destination,
                                                          int64_t destinationIndex,
                                                          int64_t length) {
  const auto outOfBounds = [](std::string_view role, int64_t index, const Array& array) {
    return fmt::format("{} index {} out of bounds for {}[{}]", role, index,
                       elementName(*array.type), array.length);
  };
  std::string problem;
  if (sourceIndex < 0) {
    problem = outOfBounds("source", sourceIndex, source);
  } else if (destinationIndex < 0) {
    problem = outOfBounds("destination", destinationIndex, destination);
  } else if (length < 0) {
    problem = fmt::format("length {} is negative", length);
  } else if (sourceIndex + length > source.length) {
    problem = outOfBounds("last source", sourceIndex + length, source);
  } else {
    problem = outOfBounds("last destination", destinationIndex + length, destination);
  }
  fail(thread, library::arrayIndexOutOfBoundsException, problem);
}

[[noreturn, gnu::cold, gnu::noinline]] void throwBadElement(Thread& thread, const Class& from,
                                                            const Class& to) {
  fail(thread, library::arrayStoreException,
       to.isSubtypeOf(from)
           ? fmt::format("element type mismatch: can not cast one of the elements of {}[] to the "
                         "type of the destination array, {}",
                         from.externalName(), to.externalName())
           : typeMismatch(from.externalName(), to.externalName()));
}

// The arrays differ in class, so they do not overlap.
void copyChecked(Thread& thread, Array& source, int32_t sourceIndex, Array& destination,
                 int32_t destinationIndex, int32_t length) {
  const Class& wanted = *destination.type->component;
  for (int32_t i = 0; i < length; ++i) {
    Object* element = source.at(sourceIndex + i);
    if (element != nullptr && !element->type->isSubtypeOf(wanted)) {
      throwBadElement(thread, *source.type->component, wanted);
    }
    destination.put(destinationIndex + i, element);
  }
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

void copyArray(Thread& thread, Object* source, int32_t sourceIndex, Object* destination,
               int32_t destinationIndex, int32_t length) {
  if (source == nullptr || destination == nullptr) throwNullPointer(thread);
  const Class& sourceType = *source->type;
  const Class& destinationType = *destination->type;
  const bool sameType = &sourceType == &destinationType;
  const bool references = sourceType.shape == Shape::kReferenceArray;
  if (references ? destinationType.shape != Shape::kReferenceArray
                 : !sameType || sourceType.shape != Shape::kPrimitiveArray) {
    throwBadTypes(thread, sourceType, destinationType);
  }
  Array& from = *source->asArray();
  Array& to = *destination->asArray();
  if ((sourceIndex | destinationIndex | length) < 0 || sourceIndex > from.length - length ||
      destinationIndex > to.length - length) {
    throwBadRange(thread, from, sourceIndex, to, destinationIndex, length);
  }
  if (!sameType && !sourceType.component->isSubtypeOf(*destinationType.component)) {
    copyChecked(thread, from, sourceIndex, to, destinationIndex, length);
    return;
  }

  const uint32_t shift = sourceType.elementShift;
  const auto element = [shift](Array& array, size_t index) {
    return static_cast<std::byte*>(array.addressOf(arrayBaseOffset(shift) + (index << shift)));
  };
  if (shift == 0) {
    std::memmove(element(to, destinationIndex), element(from, sourceIndex), length);
    return;
  }
  // No collection comes in between, so the cards may go first.
  if (references) dirtyCards(to.elements<Reference>().subspan(destinationIndex, length));
  copyWholeElements(element(to, destinationIndex), element(from, sourceIndex),
                    static_cast<size_t>(length) << shift);
}

}  // namespace breve
