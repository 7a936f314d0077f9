// Java monitors, with no memory of their own.
//
// An object's status word says only that it is locked; the owner is the thread whose lock stack
// names it. Threads that block or wait queue in a global table, keyed by the identity hash, and
// the `contended` bit sends the owner's exit there to wake one. So nothing is ever inflated, and
// a frame can change tiers without moving its locks. A monitor that only one thread uses need not
// even be marked as locked: see vm/threads/lock_bias.h.
#pragma once

#include "vm/model/handle.h"
#include "vm/threads/thread.h"

namespace breve {

// The uncontended fast paths, which compiled code has inline. Neither is a safepoint.
inline bool tryEnterMonitor(ThreadState& thread, Object* object) {
  if (thread.lockTop == thread.lockEnd) return false;
  auto entry = reinterpret_cast<uintptr_t>(object);
  uint32_t status = object->status.load(std::memory_order_relaxed);
  if (thread.hasBiasIn(status)) {
    entry |= ThreadState::kLightEntry;
  } else if ((status & Object::kLockMask) != 0) {
    entry |= ThreadState::kLightEntry;
    if ((thread.lockTop[-1] | ThreadState::kLightEntry) != entry) return false;
  } else if (!object->status.compare_exchange_strong(status, status | Object::kLocked,
                                                     std::memory_order_acquire)) {
    return false;
  }
  *thread.lockTop++ = entry;
  return true;
}

inline bool tryExitMonitor(ThreadState& thread, Object* object) {
  const auto entry = reinterpret_cast<uintptr_t>(object);
  if (thread.lockTop[-1] == entry) {
    uint32_t status = object->status.load(std::memory_order_relaxed) & ~Object::kContended;
    if (!object->status.compare_exchange_strong(status, status & ~Object::kLocked,
                                                std::memory_order_release)) {
      return false;
    }
  } else if (thread.lockTop[-1] != (entry | ThreadState::kLightEntry)) {
    return false;
  }
  --thread.lockTop;
  return true;
}

// Enters the monitor, contended or not. The object is not null. Entering and waiting may suspend a
// virtual thread, and so not return: see vm/continuations/continuation.h.
void enterMonitor(Thread& thread, Handle object);
// False if the thread is not the owner. Never a safepoint.
[[nodiscard]] bool releaseMonitor(Thread& thread, Object* object);
bool holdsMonitor(const ThreadState& thread, Object* object);

// These throw IllegalMonitorStateException, and waiting throws InterruptedException.
void exitMonitor(Thread& thread, Object* object);
void waitOnMonitor(Thread& thread, Handle object, Timeout timeout);
void notifyMonitor(Thread& thread, Object* object);
void notifyAllOnMonitor(Thread& thread, Object* object);

// A `synchronized` block in C++.
class Synchronized {
 public:
  Synchronized(Thread& thread, Object* object)
      : thread_(thread), object_(thread, object), pinned_(thread) {
    enterMonitor(thread, object_);
  }
  ~Synchronized() { static_cast<void>(releaseMonitor(thread_, object_.get())); }

 private:
  Thread& thread_;
  Rooted object_;
  Pinned pinned_;
};

}  // namespace breve
