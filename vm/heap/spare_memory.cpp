#include "vm/heap/spare_memory.h"

namespace breve {
namespace {

// Where a page fault takes milliseconds, the old generation must be touched several collections
// ahead. A small one is not, since the program may end first.
constexpr size_t kCollectionsAhead = 8;
constexpr size_t kOldPerLead = 32;

void trimYoung(Spaces& spaces, size_t eden, size_t survivors) {
  spaces.eden.trim(alignUp(eden, kHugePageSize));
  for (YoungSpace& space : spaces.survivorPair) space.trim(alignUp(survivors, kHugePageSize));
}

}  // namespace

bool releaseSpareMemory(Spaces& spaces, const Outlook& outlook, TimeIsUp timeIsUp) {
  // Before the next chance, all of eden may be promoted, or as much be allocated in large arrays.
  const size_t coming = outlook.awaited + outlook.eden;
  const auto isOverLimit = [&] { return spaces.resident() + coming > outlook.limit; };
  // Eden's size changes a little all the time.
  if (spaces.eden.resident() > 2 * outlook.eden + kSmallPagedPart)
    trimYoung(spaces, outlook.eden, outlook.eden / kEdenPerSurvivor);
  if (const size_t room = outlook.limit - std::min(spaces.used() + coming, outlook.limit);
      isOverLimit() && room < 2 * outlook.eden) {
    trimYoung(spaces, room / 2, 0);
  }

  const size_t needed = spaces.used() + outlook.eden + coming;
  const size_t free = outlook.limit - std::min(needed, outlook.limit);
  const size_t tenured = spaces.tenuredBytes();
  const size_t growth = std::min(outlook.tenured - std::min(tenured, outlook.tenured), free);
  // The large arrays and the old generation will grow in their present proportion.
  const size_t largeGrowth = growth / (tenured / kMiB + 1) * (spaces.large.tenuredBytes() / kMiB);
  const size_t oldGrowth = growth - largeGrowth;
  return spaces.release(
      oldGrowth, std::min(largeGrowth + outlook.largeArrays, free - oldGrowth) + outlook.awaited,
      [&] { return !isOverLimit() && timeIsUp(); });
}

void releaseAllSpareMemory(Spaces& spaces, size_t keptEden) {
  trimYoung(spaces, keptEden, 0);
  spaces.release(0, 0, kNoTimeLimit);
}

void supplyForSurvivors(Spaces& spaces, const YoungSizing& sizing, size_t limit) {
  // So near the limit, memory that is touched in vain matters more than a slower pause.
  if (spaces.resident() + sizing.expectedSurvival() > limit) return;
  const size_t kept = std::min(sizing.expectedSurvival(), sizing.tenuring().survivorCapacity);
  spaces.spareSurvivors().supply(kept);
  const size_t promoted = std::max(sizing.expectedSurvival() - kept, spaces.survivors().used());
  spaces.supplyOld(promoted +
                   std::min(spaces.old.used() / kOldPerLead, kCollectionsAhead * promoted));
}

}  // namespace breve
