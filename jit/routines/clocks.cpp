// A negative reading counts as declining, and then the native reads the clock. The routines claim
// to write memory so that the optimizer neither merges readings nor moves loads across them.
#include "vm/base/clocks.h"

#include <array>

#include "jit/routines/definition.h"

namespace breve::jit::routines {

std::span<const Routine> forClocks() {
  static const std::array kRoutines = {
      plain<monotonicNanoseconds>(KnownMethod::kNanoTime, kWrites),
      plain<millisecondsSinceEpoch>(KnownMethod::kCurrentTimeMillis, kWrites),
      plain<nanosecondsSince>(KnownMethod::kNanoTimeAdjustment, kWrites),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
