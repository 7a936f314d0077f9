#include "vm/heap/sizing.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/base/fatal.h"

namespace breve {
namespace {

// The class library cannot boot in less.
constexpr size_t kSmallestHeap = 2 * kMiB;
// The addresses above near memory that a compressed reference can reach.
constexpr size_t kAddressSpace = kReferenceLimit - kNearLimit - 64 * kMiB;
// A larger limit is lowered to this, which leaves addresses for the young generation.
constexpr size_t kLargestHeap = 29 * kGiB;
// Room for a million mirrors.
constexpr size_t kPinnedReservation = 256 * kMiB;
// The default heap limit, as a percentage of memory. The usual one is too little on a small
// machine, which uses the larger one for a heap of up to kSmallDefaultHeap.
constexpr double kUsualPercentage = 25;
constexpr double kSmallPercentage = 50;
constexpr size_t kSmallDefaultHeap = 128 * kMiB;

// The address space that any run needs, whatever its heap: the collector's tables, the code cache,
// the libraries and the first threads.
constexpr size_t kFixedReservations = 2560 * kMiB;
// Address space for each byte of heap. The spaces and the work list need over five bytes, and the
// rest is left for threads and metadata.
constexpr size_t kMappedPerHeapByte = 8;

// With this much eden a short program ends without a collection, and it fits the last-level cache.
constexpr size_t kInitialEden = 4 * kMiB;
// Holds any object that is not a large array.
constexpr size_t kSmallestEden = 640 * kKiB;
// The least room beyond the limit for the objects that deoptimization materializes. They are no
// fewer in a small heap.
constexpr size_t kLeastOverdraft = 128 * kMiB;
// Eden may always grow this far, and beyond it to a part of the tenured data.
constexpr size_t kModestEden = 32 * kMiB;
constexpr size_t kTenuredPerEden = 2;
// A young pause grows with the bytes that survive, so eden beyond kModestEden grows only while they
// stay below this.
constexpr size_t kMostSurvival = 4 * kMiB;
constexpr size_t kHeapPerEden = 3;
constexpr size_t kEdenPerSurvivor = 4;

// An object that has survived this many collections is always promoted by the next.
constexpr uint32_t kOldestAge = 2;

// Eden grows while young collections take more than the high share of the time, and shrinks below
// the low share. The two are far enough apart that the size does not oscillate.
constexpr double kHighYoungShare = 0.03;
constexpr double kLowYoungShare = 0.005;

// Between full collections the tenured data may grow by a fraction of what was live. The fraction
// lies between the first two, and rises with the share of time that full collections take.
constexpr double kLeastGrowth = 0.3;
constexpr double kMostGrowth = 1.0;
constexpr double kHighFullShare = 0.08;
// A full collection that frees less than 1/kGrowthPerGarbage of the growth since the last one was
// in vain: the program is building its data up, and the next is put off for longer.
constexpr size_t kGrowthPerGarbage = 4;
constexpr double kBuildUpGrowth = 2.0;
// Less growth than this is not worth a full collection.
constexpr size_t kLeastTenuredStep = 24 * kMiB;
constexpr size_t kLeastBuildUpStep = 48 * kMiB;
constexpr size_t kLeastMetadataStep = 64 * kMiB;
// Near the metadata's limit the step shrinks, though not to a collection for every class.
constexpr size_t kLastMetadataStep = 128 * kKiB;

// The decay of TimeShare's moving average: the weight that the past keeps at each collection.
constexpr double kHistoryWeight = 0.5;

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
  max = std::min(max, (mappable - kFixedReservations) / kMappedPerHeapByte);
  return std::max(std::clamp(max, kSmallestHeap, kLargestHeap), options.initialHeap);
}

}  // namespace

HeapLimits HeapLimits::from(const Settings& options, uint64_t machineMemory, size_t mappable) {
  if (mappable < kFixedReservations + kSmallestHeap * kMappedPerHeapByte) {
    refuseToStart(
        fmt::format("Breve needs over {} MiB of address space, and ulimit -v or -d allows {}",
                    kFixedReservations / kMiB, mappable / kMiB));
  }
  const uint64_t memory = options.declaredMemory != 0 ? options.declaredMemory : machineMemory;
  size_t max = chooseMax(options, memory, mappable);
  if (max < kSmallestHeap) refuseToStart("Too small maximum heap");
  if (options.initialHeap > max) {
    refuseToStart("Initial heap size set to a larger value than the maximum heap size");
  }
  max = std::min(max, kLargestHeap);

  const size_t addressableEden = (kAddressSpace - max) / 2;
  const auto edenWithin = [&](size_t wanted, size_t most) {
    return alignUp(std::max(std::min({wanted, most, addressableEden}), kSmallestEden), 4 * kKiB);
  };
  const size_t initial = options.initialHeap != 0
                             ? options.initialHeap
                             : shareOf(memory, options.initialRamPercentage.value_or(0));
  HeapLimits limits{.initial = std::min(initial, max), .max = max};
  if (options.youngHeap != 0) {
    const size_t eden = options.youngHeap / (kEdenPerSurvivor + 1) * kEdenPerSurvivor;
    limits.minEden = limits.maxEden = edenWithin(eden, max);
  } else {
    limits.maxEden = edenWithin(max / kHeapPerEden, max);
    limits.minEden =
        edenWithin(std::max(kInitialEden, limits.initial / kHeapPerEden), limits.maxEden);
  }

  // Large arrays leave holes and deoptimization may exceed the limit. So where addresses allow, the
  // tenured reservation has room for twice the limit on top of the limit itself.
  Reservation& reservation = limits.reservation;
  reservation.pinned = kPinnedReservation;
  reservation.eden = alignUp(limits.maxEden, kHugePageSize);
  reservation.survivor = alignUp(limits.maxEden / kEdenPerSurvivor, kHugePageSize);
  const size_t rest = kAddressSpace - reservation.eden - 2 * reservation.survivor;
  reservation.tenured =
      alignUp(std::min(max + std::max(2 * max, kLeastOverdraft), rest), kHugePageSize);
  return limits;
}

double TimeShare::add(Pause pause) {
  paused_ = paused_ * kHistoryWeight + static_cast<double>((pause.end - pause.begin).count());
  elapsed_ = elapsed_ * kHistoryWeight + static_cast<double>((pause.end - lastEnd_).count());
  lastEnd_ = pause.end;
  return paused_ / std::max(elapsed_, 1.0);
}

Sizing::Sizing(const HeapLimits& limits, size_t maxMetadata)
    : limits_(limits), maxMetadata_(maxMetadata), edenSize_(limits.minEden) {
  setThresholds(0, 0, 0);
}

Tenuring Sizing::tenuring() const {
  return {.age = tenuringAge_,
          .survivorCapacity = tenuringAge_ == 0 ? 0 : edenSize_ / kEdenPerSurvivor};
}

void Sizing::afterYoung(Pause pause, const Survival& survival, size_t tenuredBytes) {
  const size_t formerEden = edenSize_;
  const double share = youngShare_.add(pause);
  const size_t survived = survival.kept + survival.promoted;
  if (share > kHighYoungShare) edenSize_ *= 2;
  if (share < kLowYoungShare) edenSize_ -= edenSize_ / 4;
  const size_t briefEden = kMostSurvival / (survived / kKiB + 1) * (formerEden / kKiB);
  edenSize_ = std::min(edenSize_,
                       std::max(kModestEden, std::min(tenuredBytes / kTenuredPerEden, briefEden)));
  edenSize_ = std::clamp(alignUp(edenSize_, kMiB), limits_.minEden, limits_.maxEden);
  expectedSurvival_ = survived / (formerEden / kKiB) * (edenSize_ / kKiB);

  // Ageing keeps some garbage out of the old generation, but copies long-lived objects repeatedly.
  if (isBuildingUp_ && share > kHighYoungShare) {
    tenuringAge_ = 0;
  } else {
    tenuringAge_ = isBuildingUp_ || survival.overflowed ? 1 : kOldestAge;
  }
}

void Sizing::afterFull(Pause pause, size_t tenuredBefore, size_t liveBytes, size_t metadataBytes) {
  const size_t growth = tenuredBefore - std::min(tenuredBefore, formerLiveBytes_);
  const size_t garbage = tenuredBefore - std::min(tenuredBefore, liveBytes);
  isBuildingUp_ = garbage < growth / kGrowthPerGarbage;
  formerLiveBytes_ = liveBytes;
  const double pressure = std::min(fullShare_.add(pause) / kHighFullShare, 1.0);
  const double most = isBuildingUp_ ? kBuildUpGrowth : kMostGrowth;
  setThresholds(liveBytes, kLeastGrowth + pressure * (most - kLeastGrowth), metadataBytes);
}

void Sizing::setThresholds(size_t liveBytes, double growth, size_t metadataBytes) {
  const auto step = static_cast<size_t>(static_cast<double>(liveBytes) * growth);
  const size_t initial = limits_.initial - std::min(limits_.initial, limits_.minEden);
  const size_t leastStep = isBuildingUp_ ? kLeastBuildUpStep : kLeastTenuredStep;
  const size_t wanted = std::max(liveBytes + std::max(step, leastStep), initial);
  // A quarter of what is free stays for eden.
  const size_t free = limits_.max - std::min(liveBytes, limits_.max);
  tenuredThreshold_ = std::min(wanted, liveBytes + free - free / 4);

  size_t metadataStep = std::max(metadataBytes / 2, kLeastMetadataStep);
  if (metadataBytes < maxMetadata_)
    metadataStep = std::clamp((maxMetadata_ - metadataBytes) / 2, kLastMetadataStep, metadataStep);
  metadataThreshold_ = metadataBytes + metadataStep;
}

}  // namespace breve
