#include "vm/heap/spaces.h"

#include <fmt/core.h>

#include "vm/base/fatal.h"

namespace breve {
namespace {

std::span<std::byte> reserveOrRefuse(uintptr_t limit, size_t size,
                                     const std::byte* floor = nullptr) {
  const std::span<std::byte> memory = reserveBelow(limit, size, Access::kNone);
  if (memory.empty() || addressOf(memory.data()) < addressOf(floor)) {
    refuseToStart(fmt::format(
        "Could not reserve {} MiB of address space for the heap: lower -Xmx, or raise ulimit -v",
        size / kMiB));
  }
  return memory;
}

// Reserves the spaces other than the pinned one. They must lie above it, since the collectors
// recognize a pinned object by its lower address.
std::span<std::byte> reserveMovable(const Reservation& reservation, std::span<std::byte> pinned) {
  const size_t size = reservation.movable();
  const uintptr_t limit = referenceLimit(referenceShift);
  reserveCardTable(limit);
  const std::span<std::byte> memory = reserveOrRefuse(limit, size + kHugePageSize, pinned.data());
  const uintptr_t begin = addressOf(memory.data());
  return memory.subspan(alignUp(begin, kHugePageSize) - begin, size);
}

void useHugePagesWithin(std::span<std::byte> range, size_t exceptFirst, size_t exceptLast) {
  if (range.size() <= exceptFirst + exceptLast) return;
  useHugePages(range.subspan(exceptFirst, range.size() - exceptFirst - exceptLast));
}

}  // namespace

Spaces::Spaces(const Reservation& reservation)
    : pinnedMemory(reserveOrRefuse(kNearLimit, reservation.pinned)),
      memory(reserveMovable(reservation, pinnedMemory)),
      tables(memory.data() + memory.size()),
      pinned(pinnedMemory, tables),
      old(memory.first(reservation.tenured), tables),
      large(old.memory(), tables),
      survivorPair{YoungSpace(memory.subspan(reservation.tenured, reservation.survivor), tables),
                   YoungSpace(memory.last(reservation.survivor), tables)},
      eden(memory.subspan(reservation.tenured + reservation.survivor, reservation.eden), tables) {
  useHugePagesWithin(old.memory(), kSmallPagedPart, kSmallPagedPart);
  for (const YoungSpace* space : youngSpaces()) {
    useHugePagesWithin(space->memory(), kSmallPagedPart, 0);
  }
}

size_t Spaces::resident() const {
  return pinned.filled().size() + old.resident() + large.resident() + eden.resident() +
         survivorPair[0].resident() + survivorPair[1].resident();
}

std::span<std::byte> Spaces::allocateInEden(size_t size, size_t wanted) {
  if (!canPromoteAll(size)) return {};
  return eden.take(size, wanted > size && canPromoteAll(wanted) ? wanted : size);
}

std::span<std::byte> Spaces::allocateLarge(size_t size, bool holdsReferences) {
  return large.allocate(
      size, holdsReferences,
      std::max(old.top() + OldSpace::mostGrowth(copyableBytes()), old.untouched()));
}

bool Spaces::release(size_t oldSpare, size_t largeSpare, TimeIsUp timeIsUp) {
  if (!large.release(largeSpare, timeIsUp)) return false;
  old.trim(oldSpare);
  while (old.releasePage(oldSpare)) {
    if (timeIsUp()) return false;
  }
  return true;
}

// The old generation later discards the pages that it has touched, so pre-faulting must stop short
// of the large arrays.
void Spaces::supplyOld(size_t size) { old.supply(size, large.bottom()); }

}  // namespace breve
