// The fast path of System.arraycopy, which throws nothing. Nothing here is a safepoint.
#pragma once

#include <cstring>

#include "vm/heap/element_copy.h"
#include "vm/heap/heap.h"
#include "vm/model/class.h"

namespace breve {

inline bool haveLikeElements(const Class& source, const Class& destination) {
  return source.shape == Shape::kReferenceArray
             ? destination.shape == Shape::kReferenceArray
             : &source == &destination && source.shape == Shape::kPrimitiveArray;
}

inline bool isCopyInBounds(const Array& from, int32_t fromIndex, const Array& to, int32_t toIndex,
                           int32_t length) {
  return (fromIndex | toIndex | length) >= 0 && fromIndex <= from.length - length &&
         toIndex <= to.length - length;
}

// Without checks or a write barrier.
inline void copyElements(uint32_t shift, Array& from, int32_t fromIndex, Array& to, int32_t toIndex,
                         int32_t length) {
  const auto element = [shift](Array& array, size_t index) {
    return static_cast<std::byte*>(array.addressOf(kArrayBaseOffset + (index << shift)));
  };
  if (shift == 0) {
    std::memmove(element(to, toIndex), element(from, fromIndex), length);
  } else {
    copyWholeElements(element(to, toIndex), element(from, fromIndex),
                      static_cast<size_t>(length) << shift);
  }
}

// False if the copy must throw. It may by then have copied the elements before one of the wrong
// class, but only between different arrays, so repeating the call changes nothing.
bool tryCopyArray(Object* source, int32_t sourceIndex, Object* destination,
                  int32_t destinationIndex, int32_t length);

}  // namespace breve
