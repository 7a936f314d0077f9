// Unsafe's operations on blocks of memory, for its routines and its natives alike. A place is an
// object and an offset into it, or null and an address. Each returns false if a fault ended it.
#pragma once

#include <cstdint>

namespace breve {
struct Object;
}

namespace breve::jit {

inline uint8_t* placeOf(Object* base, int64_t offset) {
  return reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(base) +
                                    static_cast<uintptr_t>(offset));
}

bool trySetMemory(Object* base, int64_t offset, int64_t size, uint8_t value);
bool tryCopyMemory(Object* source, int64_t sourceOffset, Object* target, int64_t targetOffset,
                   int64_t size);
// Reverses each element, of 2, 4 or 8 bytes.
bool tryCopySwapMemory(Object* source, int64_t sourceOffset, Object* target, int64_t targetOffset,
                       int64_t size, int64_t elementSize);

// Whether the instruction belongs to a short copy, whose faults are to be taken as compiled code's.
bool isInShortAccess(const void* instruction);

}  // namespace breve::jit
