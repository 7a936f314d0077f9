#include "vm/heap/pending_references.h"

#include <condition_variable>
#include <mutex>
#include <utility>

#include "vm/heap/heap.h"
#include "vm/threads/thread.h"

namespace breve {
namespace {

std::mutex mutex;
std::condition_variable announced;
Object* head = nullptr;
// A waiting thread runs during collections, so it reads this and not `head`.
bool available = false;

}  // namespace

Object*& pendingReferences() { return head; }

void announcePendingReferences() {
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
  std::unique_lock lock(mutex);
  announced.wait(lock, [] { return available; });
}

}  // namespace breve
