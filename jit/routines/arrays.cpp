// Copying, filling, comparing and hashing arrays.
#include "jit/routines/block_access.h"
#include "jit/routines/definition.h"
#include "jit/routines/raw_memory.h"
#include "jit/routines/scanning.h"
#include "vm/heap/array_copy.h"

namespace breve::jit {
namespace routines {
namespace {

Reply copy(Object* source, int32_t sourceIndex, Object* destination, int32_t destinationIndex,
           int32_t length) {
  return tryCopyArray(source, sourceIndex, destination, destinationIndex, length) ? kDone
                                                                                  : kDeclined;
}

template <uint32_t kShift>
Reply copyPrimitives(Array* from, int32_t fromIndex, Array* to, int32_t toIndex, int32_t length) {
  if (from == nullptr || to == nullptr || !isCopyInBounds(*from, fromIndex, *to, toIndex, length))
    return kDeclined;
  copyElements(kShift, *from, fromIndex, *to, toIndex, length);
  return kDone;
}

template <typename T>
Reply fillRange(Array* array, int32_t from, int32_t to, T value) {
  T* first = from < 0 || to < from ? nullptr : runOf<T>(array, from, to - from);
  if (first == nullptr) return kDeclined;
  std::fill_n(first, to - from, value);
  return kDone;
}

template <typename T>
Reply fill(Array* array, T value) {
  return array == nullptr ? kDeclined : fillRange(array, 0, array->length, value);
}

Reply fillReferenceRange(Array* array, int32_t from, int32_t to, Object* value) {
  const bool fits =
      array != nullptr && (value == nullptr || value->type->isSubtypeOf(*array->type->component));
  if (!fits || fillRange(array, from, to, compress(value)) == kDeclined) return kDeclined;
  if (value != nullptr) dirtyCards(array->elements<Reference>().subspan(from, to - from));
  return kDone;
}

Reply fillReferences(Array* array, Object* value) {
  return array == nullptr ? kDeclined : fillReferenceRange(array, 0, array->length, value);
}

template <typename T>
Reply equals(Array* a, Array* b) {
  if (a == b || a == nullptr || b == nullptr || a->length != b->length) return reply(a == b);
  constexpr Start kStart = sizeof(T) == 1 ? Start::kAligned : Start::kAnywhere;
  const size_t size = a->elements<T>().size_bytes();
  const auto bytesOf = [](Array* array) {
    return reinterpret_cast<uint8_t*>(array->elements<T>().data());
  };
  return reply(firstDifference<kStart>(bytesOf(a), bytesOf(b), size) == size);
}

[[gnu::always_inline]] inline void findDifference(const uint8_t* a, const uint8_t* b, size_t size,
                                                  size_t* position) {
  *position = firstDifference<Start::kAnywhere>(a, b, size);
}

// After a fault, the library meets the same one in its own code.
Reply mismatch(Object* a, int64_t aOffset, Object* b, int64_t bOffset, int32_t length,
               int32_t shift) {
  if (length < 0) return kDeclined;
  const size_t size = static_cast<size_t>(length) << shift;
  size_t position = 0;
  if (a != nullptr && b != nullptr) {
    findDifference(placeOf(a, aOffset), placeOf(b, bOffset), size, &position);
  } else {
    static const auto kFind = bestVersionOf<findDifference>();
    if (!tryBlockAccess(kFind, placeOf(a, aOffset), placeOf(b, bOffset), size, &position))
      return kDeclined;
  }
  // The complement of the number of elements that are left for the caller to compare.
  return position == size ? reply(~0) : reply(position >> shift);
}

template <typename T, typename Stored = T>
[[gnu::always_inline]] inline Reply hashRun(Array* array, int32_t start, int32_t count,
                                            int32_t initial) {
  const T* first = runOf<T, Stored>(array, start, count);
  return first == nullptr ? kDeclined : reply(polynomialHash(initial, first, count));
}

template <typename T>
Reply hash(Array* array) {
  return array == nullptr ? reply(0) : hashRun<T>(array, 0, array->length, 1);
}

// A boolean stands for an unsigned byte, and chars may lie in a byte[].
Reply hashOfType(Array* array, int32_t start, int32_t count, int32_t initial, int32_t type) {
  switch (static_cast<BasicType>(type)) {
    case BasicType::kBoolean: return hashRun<uint8_t>(array, start, count, initial);
    case BasicType::kByte: return hashRun<int8_t>(array, start, count, initial);
    case BasicType::kShort: return hashRun<int16_t>(array, start, count, initial);
    case BasicType::kInt: return hashRun<int32_t>(array, start, count, initial);
    case BasicType::kChar:
      return array != nullptr && array->type->elementShift == 0
                 ? hashRun<uint16_t, uint8_t>(array, start, count, initial)
                 : hashRun<uint16_t>(array, start, count, initial);
    default: return kDeclined;
  }
}

}  // namespace

std::span<const Routine> forArrays() {
  static const std::array kRoutines = {
      // By element shift.
      plain<copyPrimitives<0>>("copy bytes", kWritesElements),
      plain<copyPrimitives<1>>("copy shorts", kWritesElements),
      plain<copyPrimitives<2>>("copy ints", kWritesElements),
      plain<copyPrimitives<3>>("copy longs", kWritesElements),
      plain<copy>(KnownMethod::kArrayCopy, kWritesElements),
      plain<fill<uint8_t>>(KnownMethod::kFillBooleans, kWritesElements),
      plain<fill<int8_t>>(KnownMethod::kFillBytes, kWritesElements),
      vectorized<fill<uint16_t>>(KnownMethod::kFillChars, kWritesElements),
      vectorized<fill<int32_t>>(KnownMethod::kFillInts, kWritesElements),
      vectorized<fill<int64_t>>(KnownMethod::kFillLongs, kWritesElements),
      vectorized<fillReferences>(KnownMethod::kFillReferences, kWritesElements),
      plain<fillRange<uint8_t>>(KnownMethod::kFillBooleanRange, kWritesElements),
      plain<fillRange<int8_t>>(KnownMethod::kFillByteRange, kWritesElements),
      vectorized<fillRange<uint16_t>>(KnownMethod::kFillCharRange, kWritesElements),
      vectorized<fillRange<int32_t>>(KnownMethod::kFillIntRange, kWritesElements),
      vectorized<fillRange<int64_t>>(KnownMethod::kFillLongRange, kWritesElements),
      vectorized<fillReferenceRange>(KnownMethod::kFillReferenceRange, kWritesElements),
      vectorized<equals<uint8_t>>(KnownMethod::kBytesEqual, kTotal),
      vectorized<equals<uint16_t>>(KnownMethod::kCharsEqual, kTotal),
      vectorized<hash<int8_t>>(KnownMethod::kHashBytes, kTotal),
      vectorized<hash<uint16_t>>(KnownMethod::kHashChars, kTotal),
      vectorized<hash<int32_t>>(KnownMethod::kHashInts, kTotal),
      vectorized<mismatch>(KnownMethod::kMismatch, kReads),
      vectorized<hashOfType>(KnownMethod::kHashElements, kReads),
  };
  return kRoutines;
}

}  // namespace routines

const Routine& primitiveCopyRoutine(uint32_t elementShift) {
  return routines::forArrays()[elementShift];
}

}  // namespace breve::jit
