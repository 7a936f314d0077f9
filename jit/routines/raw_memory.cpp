// After a fault a routine declines, and the native then meets the same fault and throws.
#include "jit/routines/raw_memory.h"

#include <cstdlib>

#include "jit/routines/block_access.h"
#include "jit/routines/definition.h"
#include "jit/routines/scanning.h"

// The linker's names for the bounds of the section.
extern "C" const std::byte kShortAccessBegin asm("__start_breve_short_access");
extern "C" const std::byte kShortAccessEnd asm("__stop_breve_short_access");

namespace breve::jit {
namespace {

template <size_t kElementSize, size_t... kLane>
[[gnu::always_inline]] inline void reverseElements(const uint8_t* from, uint8_t* to, size_t size,
                                                   std::index_sequence<kLane...> /*lanes*/) {
  constexpr size_t kLanes = sizeof...(kLane);
  size_t i = 0;
  for (; i + kLanes <= size; i += kLanes) {
    const auto bytes = routines::lanesAt<kLanes>(from + i).all;
    routines::lanesAt<kLanes>(to + i).all =
        __builtin_shufflevector(bytes, bytes, kLane ^ (kElementSize - 1)...);
  }
  if constexpr (kLanes > kElementSize) {
    reverseElements<kElementSize>(from + i, to + i, size - i,
                                  std::make_index_sequence<kElementSize>());
  }
}

void copyReversed(const uint8_t* from, uint8_t* to, size_t size, int64_t elementSize) {
  constexpr auto kLanes = std::make_index_sequence<32>();
  if (to > from && to < from + size) from = static_cast<uint8_t*>(std::memmove(to, from, size));
  switch (elementSize) {
    case 2: return reverseElements<2>(from, to, size, kLanes);
    case 4: return reverseElements<4>(from, to, size, kLanes);
    default: return reverseElements<8>(from, to, size, kLanes);
  }
}

}  // namespace

bool trySetMemory(Object* base, int64_t offset, int64_t size, uint8_t value) {
  return tryBlockAccess(std::memset, placeOf(base, offset), value, size);
}

bool tryCopyMemory(Object* source, int64_t sourceOffset, Object* target, int64_t targetOffset,
                   int64_t size) {
  return tryBlockAccess(std::memmove, placeOf(target, targetOffset), placeOf(source, sourceOffset),
                        size);
}

bool tryCopySwapMemory(Object* source, int64_t sourceOffset, Object* target, int64_t targetOffset,
                       int64_t size, int64_t elementSize) {
  static const auto kCopy = routines::bestVersionOf<copyReversed>();
  return tryBlockAccess(kCopy, placeOf(source, sourceOffset), placeOf(target, targetOffset), size,
                        elementSize);
}

bool isInShortAccess(const void* instruction) {
  return instruction >= &kShortAccessBegin && instruction < &kShortAccessEnd;
}

namespace routines {
namespace {

// Of one to two times kPart bytes. All is read before any is written.
template <size_t kPart>
[[gnu::always_inline]] inline void copyBothEnds(const uint8_t* from, uint8_t* to, size_t size) {
  const auto first = lanesAt<kPart>(from).all;
  const auto last = lanesAt<kPart>(from + size - kPart).all;
  lanesAt<kPart>(to).all = first;
  lanesAt<kPart>(to + size - kPart).all = last;
}

// To prepare for a fault would take longer than a short copy does. No part of one may become a
// call.
[[gnu::section("breve_short_access"), clang::no_builtin("memcpy", "memmove")]] Reply copy(
    Object* source, int64_t sourceOffset, Object* target, int64_t targetOffset, int64_t size) {
  constexpr int64_t kStep = 32;
  constexpr int64_t kMostBytes = 256;
  const uint8_t* from = placeOf(source, sourceOffset);
  uint8_t* to = placeOf(target, targetOffset);
  const bool areApart = from + size <= to || to + size <= from;
  if (size < 4 || size > (areApart ? kMostBytes : 2 * kStep))
    return tryCopyMemory(source, sourceOffset, target, targetOffset, size) ? kDone : kDeclined;
#pragma clang loop unroll(disable)
  for (; size > 2 * kStep; size -= kStep, from += kStep, to += kStep)
    lanesAt<kStep>(to).all = lanesAt<kStep>(from).all;
  if (size > kStep) {
    copyBothEnds<kStep>(from, to, size);
  } else if (size >= 16) {
    copyBothEnds<16>(from, to, size);
  } else if (size >= 8) {
    copyBothEnds<8>(from, to, size);
  } else {
    copyBothEnds<4>(from, to, size);
  }
  return kDone;
}

template <auto kTry, typename... Parameters>
Reply unlessItFaults(Parameters... arguments) {
  return kTry(arguments...) ? kDone : kDeclined;
}

template <auto kTry, typename... Parameters>
Routine blockRoutine(KnownMethod method, bool (* /*function*/)(Parameters...)) {
  return withoutReceiver(plain<unlessItFaults<kTry, Parameters...>>(method, kWrites));
}

// The library turns a zero into an OutOfMemoryError. A tag in the top byte would look like
// kDeclined.
Reply allocate(int64_t size) {
  void* block = std::malloc(size);
  const auto address = reinterpret_cast<int64_t>(block);
  if (address < 0) std::free(block);
  return address < 0 ? kDeclined : Reply{address};
}

Reply release(void* block) {
  std::free(block);
  return kDone;
}

}  // namespace

std::span<const Routine> forRawMemory() {
  static const std::array kRoutines = {
      blockRoutine<trySetMemory>(KnownMethod::kSetMemory, trySetMemory),
      withoutReceiver(plain<copy>(KnownMethod::kCopyMemory, kWrites)),
      blockRoutine<tryCopySwapMemory>(KnownMethod::kCopySwapMemory, tryCopySwapMemory),
      withoutReceiver(plain<allocate>(KnownMethod::kAllocateMemory, kWrites)),
      withoutReceiver(plain<release>(KnownMethod::kFreeMemory, kWrites)),
  };
  return kRoutines;
}

}  // namespace routines
}  // namespace breve::jit
