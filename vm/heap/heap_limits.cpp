#include "vm/heap/heap_limits.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/base/fatal.h"
#include "vm/heap/cards.h"

namespace breve {
namespace {

// The class library cannot boot in less.
constexpr size_t kSmallestHeap = 2 * kMiB;
// Objects are then aligned to 256 bytes, and a card has room for just two.
constexpr uint32_t kMostReferenceShift = 8;
// A limit that is not given stays where objects are packed closely.
constexpr size_t kLargestDefaultHeap = 29 * kGiB;
// Room for a million mirrors.
constexpr size_t kPinnedReservation = 256 * kMiB;
constexpr size_t kLeastPinnedReservation = 64 * kMiB;
// The default heap limit, as a percentage of memory. The usual one is too little on a small
// machine, which uses the larger one for a heap of up to kSmallDefaultHeap.
constexpr double kUsualPercentage = 25;
constexpr double kSmallPercentage = 50;
constexpr size_t kSmallDefaultHeap = 128 * kMiB;

// The address space that any run needs, whatever its heap: mirrors, the collector's tables for near
// memory, the code cache, the libraries and the first threads.
constexpr size_t kFixedReservations = 1024 * kMiB;
// By default, and where it has a choice, the heap leaves half of the rest for threads and metadata.
constexpr size_t kMappedPerHeapByte = 2;

// With this much eden a short program ends without a collection, and it fits the last-level cache.
constexpr size_t kInitialEden = 4 * kMiB;
// Holds any object that is not a large array.
constexpr size_t kSmallestEden = 640 * kKiB;
// The least room beyond the limit for the objects that deoptimization materializes. They are no
// fewer in a small heap.
constexpr size_t kLeastOverdraft = 128 * kMiB;
// Beyond the limit, however scarce addresses are.
constexpr size_t kLeastAddresses = 48 * kMiB;
// The cards and the collector's bitmaps.
constexpr size_t kHeapPerTableByte = 13;
constexpr size_t kHeapPerEden = 3;
// All of the first eden may survive, so -Xms does not make it larger than this.
constexpr size_t kLargestFirstEden = 32 * kMiB;

size_t shareOf(uint64_t memory, double percentage) {
  return static_cast<size_t>(static_cast<double>(memory) * percentage / 100);
}

size_t chooseMax(const Settings& options, uint64_t memory, size_t mappable) {
  if (options.maxHeap != 0) return options.maxHeap;
  size_t max = shareOf(memory, options.maxRamPercentage.value_or(kUsualPercentage));
  const size_t small = shareOf(memory, options.smallRamPercentage.value_or(kSmallPercentage));
  if (options.smallRamPercentage && small < kSmallDefaultHeap) {
    max = small;
  } else if (!options.maxRamPercentage) {
    max = std::max(max, std::min(small, kSmallDefaultHeap));
  }
  if (options.maxDefaultHeap != 0) max = std::min(max, options.maxDefaultHeap);
  max = std::min(max, (mappable - kFixedReservations) / kMappedPerHeapByte / 2);
  return std::max(std::clamp(max, kSmallestHeap, kLargestDefaultHeap), options.initialHeap);
}

// The addresses that a reference can reach, less near memory and the card table.
size_t addressSpaceFor(uint32_t shift) {
  return referenceLimit(shift) - kNearLimit - referenceLimit(shift) / kCardSize;
}

// The largest limit that leaves addresses for the young generation.
size_t largestHeapFor(uint32_t shift) { return addressSpaceFor(shift) / 32 * 31 / kGiB * kGiB; }

size_t leastAddressesFor(size_t max) { return max + max / 8 + kLeastAddresses; }

// What is left beside a heap of `max`. Too few are refused here, or whatever is mapped last would
// fail, and the JDK's libraries do not check for that.
size_t spareAddresses(size_t max, size_t mappable) {
  const size_t heap = leastAddressesFor(std::min(max, largestHeapFor(kMostReferenceShift)));
  const size_t needed = kFixedReservations + heap + heap / kHeapPerTableByte;
  if (mappable >= needed) return mappable - needed;
  refuseToStart(fmt::format(
      "With a heap of {} MiB, Breve needs {} MiB of address space, and ulimit -v allows {}",
      max / kMiB, alignUp(needed, kMiB) / kMiB, mappable / kMiB));
}

}  // namespace

HeapLimits HeapLimits::from(const Settings& options, uint64_t machineMemory, size_t mappable) {
  const size_t spare =
      spareAddresses(std::max({options.maxHeap, options.initialHeap, kSmallestHeap}), mappable);
  const uint64_t memory = options.declaredMemory != 0 ? options.declaredMemory : machineMemory;
  size_t max = chooseMax(options, memory, mappable);
  if (max < kSmallestHeap) refuseToStart("Too small maximum heap");
  if (options.initialHeap > max) {
    refuseToStart("Initial heap size set to a larger value than the maximum heap size");
  }
  uint32_t shift = kLeastReferenceShift;
  while (shift < kMostReferenceShift && max > largestHeapFor(shift)) ++shift;
  max = std::min(max, largestHeapFor(shift));

  const size_t wantedAddresses = (mappable - kFixedReservations) / kMappedPerHeapByte;
  const size_t addresses =
      std::min(addressSpaceFor(shift), std::max(wantedAddresses, leastAddressesFor(max)));
  const size_t addressableEden = (addresses - max) / 3;
  const auto edenWithin = [&](size_t wanted, size_t most) {
    return alignUp(std::max(std::min({wanted, most, addressableEden}), kSmallestEden), 4 * kKiB);
  };
  const size_t initial = options.initialHeap != 0
                             ? options.initialHeap
                             : shareOf(memory, options.initialRamPercentage.value_or(0));
  HeapLimits limits{.initial = std::min(initial, max), .max = max, .shift = shift};
  if (options.youngHeap != 0) {
    const size_t eden = options.youngHeap / (kEdenPerSurvivor + 1) * kEdenPerSurvivor;
    limits.minEden = limits.firstEden = limits.maxEden = edenWithin(eden, max);
  } else {
    limits.maxEden = edenWithin(max / kHeapPerEden, max);
    limits.minEden = edenWithin(options.longestPause != 0 ? 0 : kInitialEden, limits.maxEden);
    limits.firstEden = edenWithin(
        std::clamp(limits.initial / kHeapPerEden, kInitialEden, kLargestFirstEden), limits.maxEden);
  }
  if (options.longestPause != 0)
    limits.longestPause = std::chrono::milliseconds(options.longestPause);

  // Large arrays leave holes and deoptimization may exceed the limit. So where addresses allow, the
  // tenured reservation has room for twice the limit.
  Reservation& reservation = limits.reservation;
  reservation.pinned =
      alignUp(std::clamp(spare / 2, kLeastPinnedReservation, kPinnedReservation), kHugePageSize);
  reservation.eden = alignUp(limits.maxEden, kHugePageSize);
  reservation.survivor = alignUp(limits.maxEden / kEdenPerSurvivor, kHugePageSize);
  const size_t rest = addresses - reservation.eden - 2 * reservation.survivor - 2 * kHugePageSize;
  reservation.tenured =
      alignUp(std::min(max + std::max(max, kLeastOverdraft), rest), kHugePageSize);
  return limits;
}

}  // namespace breve
