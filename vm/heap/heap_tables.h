// The tables that have an entry for each part of the heap. The heap is only reserved at first, and
// each part becomes writable with its entries when it is about to be used. So the system's limits
// on data, such as `ulimit -d`, count what the program needs and not what it is allowed.
#pragma once

#include "vm/heap/heap_bitmap.h"

namespace breve {

struct HeapTables {
  explicit HeapTables(const void* heapEnd);

  // False if the system refuses.
  [[nodiscard]] bool open(std::span<std::byte> range);

  // All bits are clear, except during a full collection or a cycle.
  HeapBitmap marks;
  // Of the objects in the old generation.
  HeapBitmap starts;
  // Where compaction moves the first live word of each block of `marks`.
  SideTable<uint32_t> destinations;
};

// Maps `cardTable` for the addresses up to `heapEnd`, unless that has been done.
void reserveCardTable(uintptr_t heapEnd);

// How much of a space to open when `needed` bytes must be. Each step takes system calls.
size_t openingFor(size_t needed);

}  // namespace breve
