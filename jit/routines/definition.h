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
std::span<const Routine> forAes();
std::span<const Routine> forArrays();
std::span<const Routine> forBase64();
std::span<const Routine> forBigIntegers();
std::span<const Routine> forChaCha20();
std::span<const Routine> forChecksums();
std::span<const Routine> forClocks();
std::span<const Routine> forDecimals();
std::span<const Routine> forDigests();
std::span<const Routine> forMath();
std::span<const Routine> forObjects();
std::span<const Routine> forPrimeFields();
std::span<const Routine> forRawMemory();
std::span<const Routine> forSorting();
std::span<const Routine> forStrings();

template <auto kFunction>
Routine plain(KnownMethod method, Routine::Effect effect) {
  return {method, {}, effect, {reinterpret_cast<const void*>(kFunction)}};
}

template <auto kFunction>
Routine plain(std::string_view operation, Routine::Effect effect) {
  return {KnownMethod::kNone, operation, effect, {reinterpret_cast<const void*>(kFunction)}};
}

// It also has a version for wide vectors.
template <auto kFunction, auto kWide = kFunction>
Routine vectorized(KnownMethod method, Routine::Effect effect) {
  Routine routine = plain<kFunction>(method, effect);
  routine.versions[1] = reinterpret_cast<const void*>(wideVersionOf<kWide>(kWide));
  return routine;
}

// It has a version for each Width.
template <auto kPlain, auto kWide = kPlain, auto kWidest = kWide>
Routine byWidth(KnownMethod method, Routine::Effect effect) {
  Routine routine = vectorized<kPlain, kWide>(method, effect);
  routine.versions[2] = reinterpret_cast<const void*>(widestVersionOf<kWidest>(kWidest));
  return routine;
}

inline Routine withoutReceiver(Routine routine) {
  routine.skipsReceiver = true;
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
