// What the cryptographic routines share. They keep nothing between calls: all state stays in the
// library's objects, and each copy of a key is wiped before the routine returns.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>

#include "jit/routines/definition.h"

namespace breve::jit::routines {

// A T on the stack that is wiped at the end of its scope. It starts without a value.
template <typename T>
struct Wiped : T {
  Wiped() {}  // NOLINT(modernize-use-equals-default): that could clear it first
  Wiped(const Wiped&) = delete;
  Wiped& operator=(const Wiped&) = delete;
  ~Wiped() {
    std::memset(static_cast<T*>(this), 0, sizeof(T));
    asm volatile("" : : "r"(this) : "memory");  // so that those stores are not dead
  }
};

// The bytes that a cipher has still to read, and the place for its output.
struct Transfer {
  const uint8_t* from;
  uint8_t* to;
  size_t size;

  // Nothing if either run is not within its array, or if output would overwrite unread input.
  static std::optional<Transfer> of(Array* in, int32_t inStart, int32_t size, Array* out,
                                    int32_t outStart) {
    const uint8_t* from = runOf<uint8_t>(in, inStart, size);
    auto* to = runOf<uint8_t>(out, outStart, size);
    if (from == nullptr || to == nullptr || (to > from && to < from + size)) return std::nullopt;
    return Transfer{from, to, static_cast<size_t>(size)};
  }

  // Libraries take runs that are apart or the same, so this moves input that overlaps otherwise. A
  // routine may not decline afterwards.
  void resolveOverlap() {
    if (to < from && from < to + size) from = static_cast<uint8_t*>(std::memmove(to, from, size));
  }

  // Splits off the first `count` bytes.
  Transfer take(size_t count) {
    const Transfer first{from, to, count};
    *this = {from + count, to + count, size - count};
    return first;
  }

  // Does as many bytes as there is key stream for, and counts them.
  int32_t applyKeyStream(const uint8_t* stream, size_t available) {
    const Transfer part = take(std::min(size, available));
    for (size_t i = 0; i < part.size; ++i) part.to[i] = part.from[i] ^ stream[i];
    return static_cast<int32_t>(part.size);
  }
};

}  // namespace breve::jit::routines
