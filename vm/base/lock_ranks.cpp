#include "vm/base/lock_ranks.h"

#include <fmt/core.h>

#include <array>
#include <bit>

#include "vm/base/fatal.h"

namespace breve {

#ifndef NDEBUG

namespace {

#define BREVE_DESCRIPTION(name, guarded) #name " (" guarded ")",
constexpr std::array kDescriptions = {BREVE_LOCK_RANKS(BREVE_DESCRIPTION)};
#undef BREVE_DESCRIPTION

// One bit for each rank that the thread holds.
[[gnu::tls_model("initial-exec")]] constinit thread_local uint64_t heldRanks = 0;
static_assert(kDescriptions.size() <= 64);

constexpr uint64_t bitOf(LockRank rank) { return uint64_t{1} << static_cast<int>(rank); }

bool holdsThisOrLater(LockRank rank) { return heldRanks >= bitOf(rank); }

const char* describe(LockRank rank) { return kDescriptions[static_cast<size_t>(rank)]; }

const char* describeLatestHeld() { return kDescriptions[std::bit_width(heldRanks) - 1]; }

}  // namespace

void noteLocking(LockRank rank) {
  if (holdsThisOrLater(rank)) {
    fatal(fmt::format("lock order: taking {} while holding {}", describe(rank),
                      describeLatestHeld()));
  }
  heldRanks |= bitOf(rank);
}

void noteUnlocking(LockRank rank) {
  assertHeld(rank);
  heldRanks &= ~bitOf(rank);
}

bool isHeld(LockRank rank) { return (heldRanks & bitOf(rank)) != 0; }

void assertHeld(LockRank rank) {
  if (!isHeld(rank)) fatal(fmt::format("this thread does not hold {}", describe(rank)));
}

void assertLocksAllowSafepoint() {
  if (holdsThisOrLater(LockRank::kStoppedWorld)) {
    fatal(fmt::format("a safepoint is possible while holding {}", describeLatestHeld()));
  }
}

#endif

}  // namespace breve
