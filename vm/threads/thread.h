// An OS thread that runs Java code.
//
// A thread is either running, and must then reach a safepoint soon, or inside a SafeRegion (native
// code or a blocking call), where it does not touch the heap and the world can stop without it.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "vm/heap/handle.h"
#include "vm/threads/thread_state.h"

namespace breve {

// The values of java.lang.Thread.threadStatus.
enum class ThreadStatus : int32_t {
  kNew = 0,
  kTerminated = 0x002,
  kRunnable = 0x005,
  kSleeping = 0x0e1,
  kWaiting = 0x191,
  kTimedWaiting = 0x1a1,
  kParked = 0x291,
  kTimedParked = 0x2a1,
  kBlocked = 0x401,
};

// Nothing means no limit.
using Timeout = std::optional<std::chrono::nanoseconds>;

class Thread : public ThreadState {
 public:
  // Null on a thread that is not attached.
  static Thread* current();

  // Makes the calling OS thread a running Thread, as yet without a java.lang.Thread.
  static Thread& attach();
  // Releases the monitors that the calling thread still holds, and deletes it.
  void detach();

  // Starts an OS thread for a java.lang.Thread, which is alive when this returns. `body` runs
  // attached and bound; when it returns the thread is ended. Throws OutOfMemoryError.
  static void start(Thread& parent, Handle javaThread, size_t stackSize, bool daemon,
                    std::function<void(Thread&)> body);
  // Ties this thread to a java.lang.Thread and marks that as alive.
  void bind(Handle javaThread, bool daemon);
  // Marks the java.lang.Thread as terminated, wakes those that join it, and detaches.
  void end();

  // Null unless it is alive. The Thread stays valid until the caller's next safepoint.
  static Thread* of(Object* javaThread);
  // Blocks until no other thread that is not a daemon is left.
  void awaitLastNonDaemon();

  // Where stackLimit has stopped Java code: takes the safepoint if one is asked for, throws what
  // another thread sent, and throws StackOverflowError if `stackPointer` is beyond the real limit.
  void handleStackCheck(uintptr_t stackPointer);
  void checkStack() {
    const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    if (here < stackLimit.load(std::memory_order_relaxed)) [[unlikely]] {
      handleStackCheck(here);
    }
  }
  // Builds the error in the stack that is held back for this, without running Java code.
  [[noreturn]] void throwStackOverflow();
  // Has this thread throw `exception` at its next stack check (Thread.stop).
  void sendException(Thread& sender, Handle exception);

  void enterSafeRegion();
  void leaveSafeRegion();  // blocks while the world is stopped

  // Throws InterruptedException.
  void sleep(std::chrono::nanoseconds duration);
  void park(Timeout timeout);
  void unpark();
  // Wakes the thread from sleep, wait or park. The library has set the `interrupted` field.
  void interrupt();

  // All that this thread keeps alive, its frames included. For the collector.
  void visitRoots(RootVisitor visit);

  // JNI local references: a stack whose elements keep their addresses.
  std::deque<Object*> localReferences;
  // The JNIEnv, which the runtime layer owns.
  void* nativeEnvironment = nullptr;
};

class SafeRegion {
 public:
  explicit SafeRegion(Thread& thread) : thread_(thread) { thread_.enterSafeRegion(); }
  SafeRegion(const SafeRegion&) = delete;
  SafeRegion& operator=(const SafeRegion&) = delete;
  ~SafeRegion() { thread_.leaveSafeRegion(); }

 private:
  Thread& thread_;
};

}  // namespace breve
