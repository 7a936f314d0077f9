#include "vm/heap/critical_sections.h"

#include <atomic>
#include <condition_variable>

#include "vm/base/mutex.h"
#include "vm/heap/collector.h"
#include "vm/heap/heap.h"
#include "vm/heap/scanning.h"
#include "vm/threads/thread.h"

namespace breve {
namespace {

Mutex<LockRank::kCriticalSections> mutex;
std::condition_variable changed;
// Each side counts itself before it reads the other's count. The mutex is only for waiting.
std::atomic<size_t> threadsInside = 0;
std::atomic<size_t> bans = 0;
[[gnu::tls_model("initial-exec")]] constinit thread_local size_t depth = 0;

void awaitZero(Thread& thread, const std::atomic<size_t>& count) {
  const SafeRegion blocked(thread);
  const std::lock_guard lock(mutex);
  mutex.await(changed, [&] { return count == 0; });
}

// To ask the collector takes its lock, and a wrong yes only delays a collection.
bool mayMove(Object* object) {
  constexpr size_t kSurelyMovable = 128 * kKiB;
  return objectSize(object, *object->type) <= kSurelyMovable || collector().canMove(object);
}

void announceZero() {
  const std::lock_guard lock(mutex);
  changed.notify_all();
}

void leave() {
  if (--threadsInside == 0 && bans != 0) announceZero();
}

bool tryEnter() {
  ++threadsInside;
  if (bans == 0) return true;
  leave();
  return false;
}

}  // namespace

void enterCritical(Thread& thread, Handle object) {
  thread.assertMayReachSafepoint();
  if (!mayMove(object.get())) return;
  while (depth == 0 && !tryEnter()) awaitZero(thread, bans);
  ++depth;
}

void leaveCritical(Thread& /*thread*/, Handle object) {
  if (depth == 0 || !mayMove(object.get())) return;
  if (--depth == 0) leave();
}

bool isInCriticalSection() { return depth != 0; }

bool anyCriticalSection() { return threadsInside != 0; }

CriticalSectionBan::CriticalSectionBan(Thread& thread) {
  ++bans;
  if (anyCriticalSection()) awaitZero(thread, threadsInside);
}

CriticalSectionBan::~CriticalSectionBan() {
  if (--bans == 0) announceZero();
}

}  // namespace breve
