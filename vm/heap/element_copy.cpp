#include "vm/heap/element_copy.h"

#include <cstdint>

#include "vm/heap/side_table.h"

namespace breve {
namespace {

// The CPU may split a wide access, but never within an aligned element.
using Vector = uint64_t __attribute__((vector_size(16)));

struct Block {
  Vector low;
  Vector high;
};

template <typename T>
struct [[gnu::packed]] Unaligned {
  T value;
};

template <typename T>
T& at(const std::byte* address) {
  return *reinterpret_cast<T*>(const_cast<std::byte*>(address));
}

// Copies between one and two Ts' worth of bytes, as two moves that may overlap in the middle.
template <typename T>
void copyBothEnds(std::byte* to, const std::byte* from, size_t size) {
  const auto head = at<Unaligned<T>>(from);
  const auto tail = at<Unaligned<T>>(from + size - sizeof(T));
  at<Unaligned<T>>(to) = head;
  at<Unaligned<T>>(to + size - sizeof(T)) = tail;
}

// The attribute keeps the compiler from turning the loops back into memmove.
[[clang::no_builtin("memcpy", "memmove")]] void copyBlocks(std::byte* to, const std::byte* from,
                                                           size_t size) {
  using Piece = Unaligned<Block>;
  const size_t last = size - sizeof(Block);
  const auto head = at<Piece>(from);
  const auto tail = at<Piece>(from + last);
  const auto move = [&](size_t offset) {
    const auto piece = at<Piece>(from + offset);
    at<Piece>(to + offset) = piece;
  };
  // The stores between the head and the tail are aligned.
  const size_t first = sizeof(Block) - addressOf(to) % sizeof(Block);
  const size_t count = (size - first) / sizeof(Block);
  if (addressOf(to) - addressOf(from) >= size) {
#pragma unroll 2
    for (size_t i = 0; i < count; ++i) move(first + i * sizeof(Block));
  } else {
#pragma unroll 2
    for (size_t i = count; i > 0; --i) move(first + (i - 1) * sizeof(Block));
  }
  at<Piece>(to) = head;
  at<Piece>(to + last) = tail;
}

}  // namespace

void copyWholeElements(std::byte* to, const std::byte* from, size_t size) {
  if (size >= sizeof(Vector)) {
    if (size > 2 * sizeof(Block)) {
      copyBlocks(to, from, size);
    } else if (size > sizeof(Block)) {
      copyBothEnds<Block>(to, from, size);
    } else {
      copyBothEnds<Vector>(to, from, size);
    }
  } else if (size >= sizeof(uint64_t)) {
    copyBothEnds<uint64_t>(to, from, size);
  } else if (size >= sizeof(uint32_t)) {
    copyBothEnds<uint32_t>(to, from, size);
  } else if (size != 0) {
    copyBothEnds<uint16_t>(to, from, size);
  }
}

}  // namespace breve
