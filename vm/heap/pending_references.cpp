#include "vm/heap/pending_references.h"

#include <condition_variable>
#include <utility>

#include "vm/base/lock_ranks.h"
#include "vm/base/mutex.h"
#include "vm/heap/heap.h"
#include "vm/threads/thread.h"

namespace breve {
namespace {

Mutex<LockRank::kPendingReferences> mutex;
std::condition_variable announced;
Object* head = nullptr;
// Whether `head` is set. A waiter is in a SafeRegion, where it may not read `head`: a collection
// could be changing it.
bool available = false;

}  // namespace

Object*& pendingReferences() {
  assertWorldStopped();
  return head;
}

void announcePendingReferences() {
  assertWorldStopped();
  const std::lock_guard lock(mutex);
  available = head != nullptr;
  if (available) announced.notify_all();
}

Object* takePendingReferences() {
  const std::lock_guard lock(mutex);
  available = false;
  return std::exchange(head, nullptr);
}

bool hasPendingReferences() {
  const std::lock_guard lock(mutex);
  return available;
}

void waitForPendingReferences(Thread& thread) {
  const SafeRegion blocked(thread);
  const std::lock_guard lock(mutex);
  mutex.await(announced, [] { return available; });
}

}  // namespace breve
