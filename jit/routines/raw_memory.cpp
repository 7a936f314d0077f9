// After a fault a routine declines, and the native then meets the same fault and throws.
#include "jit/routines/raw_memory.h"

#include <cstdlib>

#include "jit/routines/block_access.h"
#include "jit/routines/definition.h"
#include "jit/routines/scanning.h"

namespace breve::jit {
namespace {

uint8_t* placeOf(Object* base, int64_t offset) {
  return reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(base) +
                                    static_cast<uintptr_t>(offset));
}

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

namespace routines {
namespace {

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
      blockRoutine<tryCopyMemory>(KnownMethod::kCopyMemory, tryCopyMemory),
      blockRoutine<tryCopySwapMemory>(KnownMethod::kCopySwapMemory, tryCopySwapMemory),
      withoutReceiver(plain<allocate>(KnownMethod::kAllocateMemory, kWrites)),
      withoutReceiver(plain<release>(KnownMethod::kFreeMemory, kWrites)),
  };
  return kRoutines;
}

}  // namespace routines
}  // namespace breve::jit
