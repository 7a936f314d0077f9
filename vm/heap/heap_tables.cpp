#include "vm/heap/heap_tables.h"

#include "vm/base/fatal.h"
#include "vm/heap/cards.h"

namespace breve {
namespace {

constinit std::span<std::byte> cardMemory;

}  // namespace

HeapTables::HeapTables(const void* heapEnd)
    : marks(heapEnd, Access::kRead),
      starts(heapEnd, Access::kRead),
      destinations(HeapBitmap::blocksUpTo(heapEnd), Access::kRead) {}

bool HeapTables::open(std::span<std::byte> range) {
  const std::byte* end = range.data() + range.size();
  const size_t firstBlock = HeapBitmap::blocksUpTo(range.data()) - 1;
  return marks.open(range) && starts.open(range) &&
         destinations.open(firstBlock, HeapBitmap::blocksUpTo(end)) &&
         openAround(cardMemory, cardIndex(range.data()), cardIndex(end) + 1) &&
         allow(Access::kWrite, range);
}

void reserveCardTable(uintptr_t heapEnd) {
  if (cardTable != nullptr) return;
  cardMemory = reserveFromNear(heapEnd / kCardSize, Access::kRead);
  if (cardMemory.empty()) refuseToStart("Could not reserve address space for the collector");
  cardTable = reinterpret_cast<uint8_t*>(cardMemory.data());
}

size_t openingFor(size_t needed) {
  constexpr size_t kStep = 8 * kMiB;
  return alignUp(needed + needed / 16, kStep);
}

}  // namespace breve
