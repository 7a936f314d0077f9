#include "vm/objects/checked_copy.h"

#include <fmt/core.h>

#include "vm/heap/array_copy.h"
#include "vm/objects/exceptions.h"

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

}  // namespace

void copyArray(Thread& thread, Object* source, int32_t sourceIndex, Object* destination,
               int32_t destinationIndex, int32_t length) {
  if (tryCopyArray(source, sourceIndex, destination, destinationIndex, length)) return;
  if (source == nullptr || destination == nullptr) throwNullPointer(thread);
  if (!haveLikeElements(*source->type, *destination->type))
    throwBadTypes(thread, *source->type, *destination->type);
  const Array& from = *source->asArray();
  const Array& to = *destination->asArray();
  if (!isCopyInBounds(from, sourceIndex, to, destinationIndex, length))
    throwBadRange(thread, from, sourceIndex, to, destinationIndex, length);
  throwBadElement(thread, *from.type->component, *to.type->component);
}

}  // namespace breve
