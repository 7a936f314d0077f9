#include "vm/concurrency/unblocking.h"

#include <utility>

#include "vm/base/mutex.h"
#include "vm/base/no_safepoint.h"
#include "vm/heap/global_roots.h"
#include "vm/library/continuation_names.h"
#include "vm/library/volatile_field.h"

namespace breve {
namespace {

using library::VirtualState;

// The threads to unblock, linked through a field of theirs.
constinit Mutex<LockRank::kThreadsToUnblock> unblockMutex;
constinit std::atomic<uint32_t> anyToUnblock = 0;
constinit Handle firstToUnblock;

}  // namespace

// If the thread is still unmounting, the library sees the flag and changes the state itself.
void markNotified(Object* virtualThread) {
  const NoSafepoint noSafepoint;
  volatileField(library::virtualIsNotified, virtualThread).store(true);
  for (const VirtualState waiting : {VirtualState::kWait, VirtualState::kTimedWait}) {
    auto expected = static_cast<int32_t>(waiting);
    volatileField(library::virtualState, virtualThread)
        .compare_exchange_strong(expected, static_cast<int32_t>(VirtualState::kBlocked));
  }
}

void unblockLater(Object* virtualThread) {
  const NoSafepoint noSafepoint;
  if (volatileField(library::virtualIsToUnblock, virtualThread).exchange(true)) return;
  const std::scoped_lock lock(unblockMutex);
  library::virtualNextToUnblock.set(virtualThread, firstToUnblock.get());
  freeGlobalRoot(std::exchange(firstToUnblock, newGlobalRoot(virtualThread)));
  if (anyToUnblock.exchange(1) == 0) futexWakeAll(anyToUnblock);
}

Object* takeThreadsToUnblock(Thread& thread) {
  {
    const SafeRegion safe(thread);
    while (anyToUnblock.load() == 0) futexWait(anyToUnblock, 0);
  }
  const std::scoped_lock lock(unblockMutex);
  anyToUnblock.store(0);
  Object* first = firstToUnblock.get();
  freeGlobalRoot(std::exchange(firstToUnblock, {}));
  return first;
}

}  // namespace breve
