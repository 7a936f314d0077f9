// What this folder's files define routines with.
#pragma once

#include <cstring>

#include "jit/routines/cpu.h"
#include "jit/routines/routines.h"
#include "vm/model/object.h"

namespace breve::jit::routines {

using enum Reply;
using enum Routine::Effect;

// One for each file.
std::span<const Routine> forArrays();
std::span<const Routine> forBigIntegers();
std::span<const Routine> forDigests();
std::span<const Routine> forMath();
std::span<const Routine> forObjects();
std::span<const Routine> forStrings();

template <auto kFunction>
Routine plain(KnownMethod method, Routine::Effect effect) {
  return {method, {}, effect, reinterpret_cast<const void*>(kFunction), nullptr};
}

template <auto kFunction>
Routine plain(std::string_view operation, Routine::Effect effect) {
  return {KnownMethod::kNone, operation, effect, reinterpret_cast<const void*>(kFunction), nullptr};
}

// It also has a version for wide vectors.
template <auto kFunction>
Routine vectorized(KnownMethod method, Routine::Effect effect) {
  Routine routine = plain<kFunction>(method, effect);
  routine.wide = wideVersionOf<kFunction>(kFunction);
  return routine;
}

template <std::integral T>
Reply reply(T value) {
  return Reply{static_cast<uint32_t>(value)};
}
inline Reply reply(const Object* object) { return Reply{reinterpret_cast<int64_t>(object)}; }

// A run of elements of T in an array of Stored: UTF-16 text lies in a byte[]. Null if the array is
// null or the run is not within it.
template <typename T, typename Stored = T>
T* runOf(Array* array, int32_t start, int32_t count) {
  if (array == nullptr || (start | count) < 0) return nullptr;
  const std::span<Stored> stored = array->elements<Stored>();
  if (int64_t{start} + count > static_cast<int64_t>(stored.size_bytes() / sizeof(T)))
    return nullptr;
  return reinterpret_cast<T*>(stored.data()) + start;
}

}  // namespace breve::jit::routines
