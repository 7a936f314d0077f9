// How large the heap may be, by the command line and the machine.
#pragma once

#include <chrono>
#include <optional>

#include "vm/base/settings.h"
#include "vm/heap/spaces.h"

namespace breve {

// Each survivor space holds this part of what eden does.
inline constexpr size_t kEdenPerSurvivor = 4;

struct HeapLimits {
  // Refuses to start if the settings cannot be met.
  static HeapLimits from(const Settings& options, uint64_t machineMemory,
                         size_t mappable = SIZE_MAX);

  size_t initial;
  size_t max;      // of all spaces together
  uint32_t shift;  // for referenceShift
  size_t minEden;
  size_t firstEden;
  size_t maxEden;
  std::optional<std::chrono::nanoseconds> longestPause;
  Reservation reservation;
};

}  // namespace breve
