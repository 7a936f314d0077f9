#include "vm/heap/critical_sections.h"

#include <condition_variable>

#include "vm/base/mutex.h"
#include "vm/heap/collector.h"
#include "vm/heap/heap.h"
#include "vm/threads/thread.h"

namespace breve {
namespace {

Mutex<LockRank::kCriticalSections> mutex;
std::condition_variable changed;
size_t threadsInside = 0;
size_t bans = 0;
thread_local size_t depth = 0;

void awaitZero(Thread& thread, const size_t& count) {
  const SafeRegion blocked(thread);
  const std::lock_guard lock(mutex);
  mutex.await(changed, [&] { return count == 0; });
}

bool tryEnter() {
  const std::lock_guard lock(mutex);
  if (bans != 0) return false;
  ++threadsInside;
  return true;
}

void countDown(size_t& count) {
  const std::lock_guard lock(mutex);
  if (--count == 0) changed.notify_all();
}

}  // namespace

void enterCritical(Thread& thread, Handle object) {
  thread.assertMayReachSafepoint();
  if (!collector().canMove(object.get())) return;
  while (depth == 0 && !tryEnter()) awaitZero(thread, bans);
  ++depth;
}

void leaveCritical(Thread& /*thread*/, Handle object) {
  if (depth == 0 || !collector().canMove(object.get())) return;
  if (--depth == 0) countDown(threadsInside);
}

bool isInCriticalSection() { return depth != 0; }

bool anyCriticalSection() {
  const std::lock_guard lock(mutex);
  return threadsInside != 0;
}

CriticalSectionBan::CriticalSectionBan(Thread& thread) {
  {
    const std::lock_guard lock(mutex);
    ++bans;
  }
  if (anyCriticalSection()) awaitZero(thread, threadsInside);
}

CriticalSectionBan::~CriticalSectionBan() { countDown(bans); }

}  // namespace breve
