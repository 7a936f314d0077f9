#include "vm/heap/pause.h"

#include "vm/heap/machine_limits.h"
#include "vm/heap/pending_references.h"
#include "vm/heap/upcalls.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

using namespace std::chrono_literals;

// Helpers join a pause after this long, or at once if the last pause took longer.
constexpr std::chrono::nanoseconds kWorthSharing = 1ms;

// A stressed run must repeat exactly.
constexpr auto kWorkers = [] { return settings.stressGc ? 1 : pauseWorkers(); };

}  // namespace

// Further threads gain ever less, since they share the memory's bandwidth.
size_t pauseWorkers() {
  constexpr size_t kFullyUsed = 8;
  static const auto processors = static_cast<size_t>(availableProcessors());
  const size_t wanted = settings.pauseWorkers != 0
                            ? settings.pauseWorkers
                            : std::min(processors, kFullyUsed + processors / 2);
  return std::min(wanted, Crew::kMostWorkers);
}

// Most processors stay with the program.
size_t concurrentWorkers() {
  return settings.concurrentWorkers != 0 ? settings.concurrentWorkers : (pauseWorkers() + 3) / 4;
}

Pause::Pause(const StoppedWorld& world, Spaces& spaces, Crew& crew, ReferenceRules rules,
             Period former, bool isVerified)
    : world_(world),
      mutators_(world),
      collection_{spaces,
                  mutators_,
                  globalRoots(Strength::kStrong),
                  globalRoots(Strength::kWeak),
                  pendingReferences(),
                  rules,
                  {crew, kWorkers, timeAlone_}},
      isVerified_(isVerified),
      usedBefore_(spaces.used()),
      tenuredBefore_(spaces.tenuredBytes()) {
  world.forEachThread([](Thread& thread) { thread.retireAllocationBuffer(); });
  if (isVerified_) verifyHeap(collection_);
  publish(PauseBegun{});
  begin_ = uptime();
  timeAlone_ = TimeLimit(former.length() > kWorthSharing ? 0ms : kWorthSharing);
}

GarbageCollected Pause::end(CollectionKind kind, std::string_view cause, size_t committed) {
  const std::chrono::nanoseconds duration = soFar().length() + world_.takeTimeToStop();
  if (isVerified_) verifyHeap(collection_);
  setSoftReferenceClock(uptime() / 1ms);
  announcePendingReferences();
  return {kind, cause, usedBefore_, collection_.spaces.used(), committed, duration, tenuredBefore_};
}

}  // namespace breve
