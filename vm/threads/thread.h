// An OS thread that runs Java code.
//
// A thread is either running, and must then reach a safepoint soon, or inside a SafeRegion (native
// code or a blocking call), where it does not touch the heap and the world can stop without it.
#pragma once

#include <cassert>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "vm/base/lock_ranks.h"
#include "vm/base/no_safepoint.h"
#include "vm/heap/handle.h"
#include "vm/threads/overflow_guard.h"
#include "vm/threads/signal_mask.h"
#include "vm/threads/thread_state.h"
#include "vm/threads/wakeups.h"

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

// What a thread is doing, for thread dumps. Others read it only while the world is stopped.
struct ThreadActivity {
  ThreadStatus status = ThreadStatus::kRunnable;
  // The monitor that it is blocked on or waits on. It does not own that one, though its lock stack
  // may name it.
  Handle monitor;
  uint64_t blockedCount = 0;
  uint64_t waitedCount = 0;
  // While Thread::timesContention is set. `since` is zero unless the present status is being timed.
  std::chrono::nanoseconds blockedTime{};
  std::chrono::nanoseconds waitedTime{};
  std::chrono::nanoseconds since{};

  // Adds the time that has passed in the present status.
  void settle(std::chrono::nanoseconds now);
};

// Of threads that have a java.lang.Thread.
struct ThreadCounts {
  std::atomic<uint64_t> started;
  std::atomic<uint32_t> live;
  std::atomic<uint32_t> daemons;
  std::atomic<uint32_t> peak;
  std::atomic<uint64_t> allocatedByEnded;
};

inline constinit ThreadCounts threadCounts{};

class Thread : public ThreadState {
 public:
  // Null on a thread that is not attached.
  static Thread* current() { return current_; }

  // Makes the calling OS thread a running Thread, as yet without a java.lang.Thread. Throws
  // std::bad_alloc.
  static Thread& attach();
  // Releases the monitors that the calling thread still holds, and deletes it. No Rooted of this
  // thread may be left.
  void detach();

  // Starts an OS thread for a java.lang.Thread, which is alive when this returns. `body` runs
  // attached and bound; when it returns the thread is ended. Throws OutOfMemoryError.
  static void start(Thread& parent, Handle javaThread, size_t stackSize, bool daemon,
                    std::function<void(Thread&)> body);
  // Ties this thread to a java.lang.Thread and marks that as alive.
  void bind(Handle javaThread, bool daemon);
  // Marks the java.lang.Thread as terminated, wakes those that join it, and detaches.
  void end();

  // What -Xss says, or the default.
  static size_t defaultStackSize();

  // Null unless it is alive. The Thread stays valid until the caller's next safepoint.
  static Thread* of(Object* javaThread);
  // Blocks until no other thread that is not a daemon is left.
  void awaitLastNonDaemon();

  // Where stackLimit has stopped Java code: takes the safepoint if one is asked for, throws what
  // another thread sent, and throws StackOverflowError if `stackPointer` is beyond the real limit.
  void handleStackCheck(uintptr_t stackPointer);
  void checkStack() {
    assertMayReachSafepoint();
    const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    if (here < stackLimit.load(std::memory_order_relaxed)) [[unlikely]] {
      handleStackCheck(here);
    }
  }
  // Builds the error in the stack that is held back for this, without running Java code.
  [[noreturn]] void throwStackOverflow();
  // Has this thread throw `exception` at its next stack check (Thread.stop).
  void sendException(Thread& sender, Handle exception);
  // Has this thread, the caller, throw InternalError at its next stack check. For a signal handler.
  void noteMemoryFault();
  // A suspended thread waits at its next stack check until it is resumed.
  void setSuspended(Thread& sender, bool suspended);
  bool isSuspended() const { return suspended_.load(); }
  // For an interpreted frame that would end at `end`, beyond slotsEnd: throws StackOverflowError
  // unless it may use the reserved stack.
  void claimReservedSlots(const Slot* end);
  bool isWithinReservedSlots(const Slot* end) const;

  bool isInSafeRegion() const { return (mode_.load() & kSafe) != 0; }
  // Asserts that this is the calling thread, and that it may touch the heap.
  void assertRunning() const { assert(this == current_ && !isInSafeRegion()); }
  // Every path that can reach a safepoint calls this, even when it takes none.
  void assertMayReachSafepoint() const {
    assertRunning();
    assertSafepointAllowed();
  }
  // Asserts that `thread` cannot change its stack while the caller reads it.
  static void assertCallerOrStopped([[maybe_unused]] const ThreadState& thread) {
    assert(&thread == current_ || isHeld(LockRank::kStoppedWorld));
  }

  void enterSafeRegion() {
    assertMayReachSafepoint();
    markSafe();
  }
  // Blocks while the world is stopped.
  void leaveSafeRegion() {
    assert(this == current_ && isInSafeRegion());
    assertSafepointAllowed();
    uint32_t expected = kSafe;
    if (!mode_.compare_exchange_strong(expected, 0, std::memory_order_acquire)) [[unlikely]] {
      awaitResumption();
    }
  }

  // Throws InterruptedException.
  void sleep(std::chrono::nanoseconds duration);
  void park(Timeout timeout);
  void unpark();
  // Wakes the thread from sleep, wait or park. The library has set the `interrupted` field.
  void interrupt();

  // Whether a sleep or wait must end, because of an interrupt or of sendException.
  bool isInterrupted();
  // Throws what was sent, or else InterruptedException, clearing the `interrupted` field.
  void throwIfInterrupted(const char* message = nullptr);
  // Wakeups::await in a SafeRegion.
  uint32_t block(uint32_t reasons, Deadline deadline = {});

  // Also shows in the java.lang.Thread, and counts in `activity`.
  void setStatus(ThreadStatus status);
  // May move the lock stack, so a pointer into that is stale after enterMonitor.
  void pushLock(Object* object, bool reenters) {
    if (lockTop == lockEnd) growLockStack();
    *lockTop++ = reinterpret_cast<uintptr_t>(object) | (reenters ? kReentered : 0);
  }
  // The entries of the lock stack, oldest first.
  std::span<uintptr_t> heldLocks() { return {lockStack_.data() + 1, lockTop}; }

  bool isDaemon() const { return !keepsVmAlive_; }
  // The kernel's number for the thread, and the CPU time that it has used. Zero until it has begun.
  int32_t systemId() const { return systemId_.load(std::memory_order_acquire); }
  std::chrono::nanoseconds cpuTime() const;
  std::chrono::nanoseconds userTime() const;
  // For the caller itself, or a thread that is not running.
  uint64_t allocatedBytes() const { return claimedBytes - (allocationEnd - allocationTop); }

  // All that this thread keeps alive, its frames and their classes included. For the collector.
  void visitRoots(RootVisitor visit);

  // JNI local references: a stack whose elements keep their addresses.
  std::deque<Object*> localReferences;
  // The JNIEnv, which the runtime layer owns.
  void* nativeEnvironment = nullptr;
  // Whether it is in a call to native code other than the class library's.
  std::atomic<bool> runsProgramNatives = false;

  Wakeups wakeups;
  ThreadActivity activity;
  // What it has taken from the heap, with the unused rest of its allocation buffer.
  uint64_t claimedBytes = 0;

  static inline constinit std::atomic<bool> timesContention = false;

 private:
  friend class StoppedWorld;

  // The bits of mode_. A running thread has neither kSafe nor kAwaitsResumption.
  static constexpr uint32_t kSafe = 1;
  static constexpr uint32_t kStopRequested = 2;
  static constexpr uint32_t kAwaitsResumption = 4;

  // The new thread is in a SafeRegion.
  explicit Thread(size_t javaStackSize);
  void beginOn(const NativeStack& stack);
  void markSafe() {
    if ((mode_.fetch_add(kSafe, std::memory_order_release) & kStopRequested) != 0) [[unlikely]] {
      reportStopped();
    }
  }
  void unbind(ThreadStatus status);
  void retire();
  void growLockStack();
  void throwIfSent();
  void whileStopped(Thread& sender, FunctionRef<void()> action);
  bool mayUseReservedStack() const;

  // In safepoint.cpp, with the list of threads.
  void enlist();
  void delist();
  static void reportStopped();
  void awaitResumption();

  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local Thread* current_ =
      nullptr;

  std::atomic<uint32_t> mode_ = kSafe;
  std::span<std::byte> stacks_;  // for signal handlers, and then the interpreter's slots
  OverflowGuard overflowGuard_;
  SignalMask signalMask_;
  uintptr_t realStackLimit_ = 0;
  Object* sentException_ = nullptr;
  std::atomic<bool> metMemoryFault_ = false;
  std::atomic<bool> suspended_ = false;
  std::vector<uintptr_t> lockStack_;
  bool keepsVmAlive_ = false;
  std::atomic<int32_t> systemId_ = 0;
  clockid_t cpuClock_{};
  Thread* previous_ = nullptr;
  Thread* next_ = nullptr;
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
