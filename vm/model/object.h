// The layout of objects in the heap.
//
//   0  class word   the Class's near address
//   4  status word  | identity hash: 28 | age: 2 | contended: 1 | locked: 1 |
//                   or, with `contended` alone, a thread's bias in the hash's place (lock_bias.h)
//   8  fields, or an array's length and then its elements
//
// An Object* is stale after any safepoint, unless the object is pinned: keep it in a Rooted.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "vm/base/near.h"
#include "vm/classfile/descriptor.h"

namespace breve {

struct Class;
struct Object;
struct Array;

// A reference is an address shifted right by this. A heap that the least shift cannot reach raises
// it before there is any object, class or code.
inline constexpr uint32_t kLeastReferenceShift = 3;
inline constinit uint32_t referenceShift = kLeastReferenceShift;

inline size_t objectAlignment() { return size_t{1} << referenceShift; }

// A reference as the heap stores it.
enum class Reference : uint32_t { kNull = 0 };

inline Reference compress(const Object* object) {
  return static_cast<Reference>(reinterpret_cast<uintptr_t>(object) >> referenceShift);
}
inline Object* expand(Reference reference) {
  return reinterpret_cast<Object*>(static_cast<uintptr_t>(reference) << referenceShift);
}

// The write barrier: after a reference is stored at an address, that address's card is dirtied.
inline constexpr uint32_t kCardShift = 9;
inline constexpr uint8_t kDirtyCard = 1;
inline constinit uint8_t* cardTable = nullptr;  // near; indexed from address 0

inline void dirtyCard(const Reference* place) {
  const std::atomic_ref card(cardTable[reinterpret_cast<uintptr_t>(place) >> kCardShift]);
  // A needless store would take the line from the other processors.
  if (card.load(std::memory_order_relaxed) != kDirtyCard)
    card.store(kDirtyCard, std::memory_order_relaxed);
}

// Java programs may race, so every access to the heap is atomic. T is a primitive or Object*.
template <typename T>
T loadAt(const void* place, std::memory_order order = std::memory_order_relaxed) {
  if constexpr (std::is_same_v<T, Object*>) {
    return expand(loadAt<Reference>(place, order));
  } else {
    T value;
    __atomic_load(static_cast<const T*>(place), &value, static_cast<int>(order));
    return value;
  }
}

template <typename T>
void storeAt(void* place, std::type_identity_t<T> value,
             std::memory_order order = std::memory_order_relaxed) {
  if constexpr (std::is_same_v<T, Object*>) {
    storeAt<Reference>(place, compress(value), order);
    dirtyCard(static_cast<Reference*>(place));
  } else {
    __atomic_store(static_cast<T*>(place), &value, static_cast<int>(order));
  }
}

struct Object {
  static constexpr uint32_t kLocked = 1;
  static constexpr uint32_t kContended = 2;
  static constexpr uint32_t kBiased = kContended;  // without kLocked
  static constexpr uint32_t kLockMask = kLocked | kContended;
  static constexpr uint32_t kAgeShift = 2;
  static constexpr uint32_t kHashShift = 4;
  static constexpr uint32_t kAgeMask = (1U << kHashShift) - (1U << kAgeShift);

  static bool isBiased(uint32_t status) { return (status & kLockMask) == kBiased; }

  Near<Class> type;
  std::atomic<uint32_t> status;

  // Zero if it has none yet.
  uint32_t hash() const {
    const uint32_t now = status.load(std::memory_order_relaxed);
    return isBiased(now) ? 0 : now >> kHashShift;
  }

  void* addressOf(size_t offset) { return reinterpret_cast<std::byte*>(this) + offset; }

  template <typename T>
  T get(size_t offset) {
    return loadAt<T>(addressOf(offset));
  }
  template <typename T>
  void set(size_t offset, std::type_identity_t<T> value) {
    storeAt<T>(addressOf(offset), value);
  }

  Array* asArray() { return reinterpret_cast<Array*>(this); }
};

inline constexpr uint32_t kArrayLengthOffset = 8;

// Where an array's elements start. The same for every type of element, since libraries mix up
// Unsafe's constants for them. It is a multiple of 8 for longs, and for the atomic long views of a
// byte[].
inline constexpr uint32_t kArrayBaseOffset = 16;

struct Array : Object {
  int32_t length;

  // For a primitive T, or for Reference (whose stores need dirtyCard or dirtyCards).
  template <typename T>
  std::span<T> elements() {
    return {static_cast<T*>(addressOf(kArrayBaseOffset)), static_cast<size_t>(length)};
  }

  Object* at(size_t index) { return loadAt<Object*>(&elements<Reference>()[index]); }
  // Does not check the element's class.
  void put(size_t index, Object* value) { storeAt<Object*>(&elements<Reference>()[index], value); }
};

}  // namespace breve
