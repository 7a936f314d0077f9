// The start and the end of the platform thread behind a java.lang.Thread.
#pragma once

#include <functional>

#include "vm/threads/thread.h"

namespace breve {

// Counts of the threads that have a java.lang.Thread.
struct ThreadCounts {
  std::atomic<uint64_t> started;
  std::atomic<uint32_t> live;
  std::atomic<uint32_t> daemons;
  std::atomic<uint32_t> peak;
  std::atomic<uint64_t> allocatedByEnded;
};

inline constinit ThreadCounts threadCounts{};

// Starts an OS thread for a java.lang.Thread, which is alive when this returns. `body` runs
// attached and bound; when it returns the thread is ended. Throws OutOfMemoryError.
void startThread(Thread& parent, Handle javaThread, size_t stackSize, bool daemon,
                 std::function<void(Thread&)> body);
// Ties a thread to a java.lang.Thread and marks that as alive.
void bindThread(Thread& thread, Handle javaThread, bool daemon);
// Marks the java.lang.Thread, if there is one, as terminated and wakes the threads that join it.
// Then releases the monitors that the thread still holds, and detaches it.
void endThread(Thread& thread);

// Null unless the java.lang.Thread is alive. The Thread stays valid until the caller's next
// safepoint.
Thread* threadOf(Object* javaThread);
// Blocks until no other thread that is not a daemon is left.
void awaitLastNonDaemon(Thread& thread);

}  // namespace breve
