#include "vm/heap/spaces.h"

#include <fmt/core.h>

#include "vm/base/fatal.h"

namespace breve {
namespace {

// Read as a class word or a reference, this pattern points to nothing that is mapped.
constexpr std::byte kPoison{0xff};
// How far eden's start wanders while the heap is poisoned.
constexpr size_t kPoisonedEdenSpan = 256 * kKiB;

std::span<std::byte> reserveOrRefuse(uintptr_t limit, size_t size,
                                     const std::byte* floor = nullptr) {
  const std::span<std::byte> memory = reserveBelow(limit, size);
  if (memory.empty() || addressOf(memory.data()) < addressOf(floor)) {
    refuseToStart(fmt::format(
        "Could not reserve {} MiB of address space for the heap: lower -Xmx, or raise ulimit -v",
        size / kMiB));
  }
  return memory;
}

// Reserves the spaces other than the pinned one. They must lie above it, since the collectors
// recognize a pinned object by its lower address.
std::span<std::byte> reserveMovable(const Reservation& reservation, const PinnedSpace& pinned) {
  const size_t size = reservation.tenured + reservation.eden + 2 * reservation.survivor;
  const std::span<std::byte> memory =
      reserveOrRefuse(kReferenceLimit, size + kHugePageSize, pinned.memory().data());
  const uintptr_t begin = addressOf(memory.data());
  return memory.subspan(alignUp(begin, kHugePageSize) - begin, size);
}

void useHugePagesWithin(std::span<std::byte> range, size_t exceptFirst, size_t exceptLast) {
  if (range.size() <= exceptFirst + exceptLast) return;
  useHugePages(range.subspan(exceptFirst, range.size() - exceptFirst - exceptLast));
}

}  // namespace

Spaces::Spaces(const Reservation& reservation)
    : pinned(reserveOrRefuse(kNearLimit, reservation.pinned)),
      memory(reserveMovable(reservation, pinned)),
      old(memory.first(reservation.tenured)),
      large(old.memory()),
      survivorPair{Region(memory.subspan(reservation.tenured, reservation.survivor)),
                   Region(memory.last(reservation.survivor))},
      eden(memory.subspan(reservation.tenured + reservation.survivor, reservation.eden)),
      marks(addressOf(memory.data()) + memory.size()),
      workList((memory.size() + reservation.pinned) / kObjectAlignment),
      destinations(MarkBitmap::kBlocks,
                   MarkBitmap::blocksUpTo(addressOf(memory.data()) + memory.size())) {
  if (cardTable == nullptr) {
    cardTable =
        reinterpret_cast<uint8_t*>(reserveOrRefuse(kNearLimit, kReferenceLimit / kCardSize).data());
  }
  useHugePagesWithin(old.memory(), kSmallPagedPart, kSmallPagedPart);
  useHugePagesWithin(eden.memory(), kSmallPagedPart, 0);
  for (const Region& region : survivorPair) useHugePagesWithin(region.memory(), kSmallPagedPart, 0);
}

std::span<std::byte> Spaces::allocateInEden(size_t size) {
  if (size > eden.room() || old.top() + copyableBytes() + size > large.bottom()) return {};
  return {eden.take(size), size};
}

std::span<std::byte> Spaces::allocateLarge(size_t size, bool holdsReferences) {
  return large.allocate(size, holdsReferences,
                        std::max(old.top() + copyableBytes(), old.untouched()));
}

// The old generation later discards the pages that it has touched, so pre-faulting must stop short
// of the large arrays.
void Spaces::supplyOld(size_t size) {
  old.supply(old.used() + std::min<size_t>(size, large.bottom() - old.top()));
}

void Spaces::emptyCopyable() {
  size_t edenStart = 0;
  if (poisons) {
    poison(eden.filled());
    poison(survivors().filled());
    edenStart = eden.top() - eden.memory().data();
  }
  eden.restart(edenStart < kPoisonedEdenSpan ? edenStart : 0);
  survivors().restart();
}

void poison(std::span<std::byte> vacated) { std::ranges::fill(vacated, kPoison); }

}  // namespace breve
