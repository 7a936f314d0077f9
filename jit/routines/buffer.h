// Allocation in a routine, which is possible only while the thread's buffer has room.
#pragma once

#include "vm/heap/heap.h"
#include "vm/heap/scanning.h"
#include "vm/threads/thread.h"

namespace breve::jit::routines {

inline bool fitsInBuffer(const Thread& thread, size_t size) {
  return size <= static_cast<size_t>(thread.allocationEnd - thread.allocationTop);
}

// Null if it does not fit, or if the length is negative.
inline Array* newArrayInBuffer(Thread& thread, Class& type, int32_t length) {
  return length >= 0 && fitsInBuffer(thread, arraySize(type, length))
             ? newArray(thread, type, length)
             : nullptr;
}

}  // namespace breve::jit::routines
