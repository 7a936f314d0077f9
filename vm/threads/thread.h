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
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "vm/base/address_space.h"
#include "vm/base/lock_ranks.h"
#include "vm/base/no_safepoint.h"
#include "vm/model/handle.h"
#include "vm/model/slot.h"
#include "vm/model/thread_state.h"
#include "vm/threads/overflow_guard.h"
#include "vm/threads/signal_mask.h"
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
  // The monitor that the thread is blocked on or waits on. The thread does not own it, though its
  // lock stack may name it.
  Handle monitor;
  uint64_t blockedCount = 0;
  uint64_t waitedCount = 0;
  // Measured only while Thread::timesContention is set. `since` is zero unless the present status
  // is being timed.
  std::chrono::nanoseconds blockedTime{};
  std::chrono::nanoseconds waitedTime{};
  std::chrono::nanoseconds since{};

  // Adds the time that has passed in the present status.
  void settle(std::chrono::nanoseconds now);
  // Moves to the next status, and counts that.
  void enter(ThreadStatus next);
};

// The object that an entry of a lock stack names.
inline Object* lockedObject(uintptr_t entry) {
  return reinterpret_cast<Object*>(entry & ~ThreadState::kLightEntry);
}

// What a debugger is told of a thread, all of whose frames are then interpreted.
enum class Tracing : uint8_t { kNone, kCalls, kInstructions };

// A debugger's request to end a frame at its present instruction.
struct EarlyEnd {
  enum class Step : uint8_t {
    kReturn,      // the one value
    kPop,         // without a result
    kRepeatCall,  // what remains of that: the caller gets the values back as its operands
  };
  Step step;
  size_t height;  // of the frame that takes the step: itself and those older than it
  std::vector<Slot> values = {};
  std::vector<uint32_t> references = {};  // among the values
};

class Thread : public ThreadState {
 public:
  // Null on a thread that is not attached.
  static Thread* current() { return current_; }

  // Makes the calling OS thread a running Thread, as yet without a java.lang.Thread. Throws
  // std::bad_alloc.
  static Thread& attach();
  // Deletes the calling thread, which has no java.lang.Thread, monitor or Rooted left.
  void detach();

  // A thread in a SafeRegion, with no OS thread yet. A `stackSize` of zero means the default.
  // Throws std::bad_alloc.
  static Thread& create(size_t stackSize);
  // Runs `body` on a new OS thread, which becomes this Thread. `body` must detach it. False if the
  // system refuses, and then the caller must discard this Thread.
  [[nodiscard]] bool launch(std::function<void(Thread&)> body);
  void discard();

  // What -Xss says, or the default.
  static size_t defaultStackSize();

  // The reserved stack (JEP 270): room beyond the limits of the native stack and of the
  // interpreter's slots, so that an overflow never leaves a lock of java.util.concurrent half
  // changed.
  static constexpr size_t kReservedStack = 32 * kKiB;
  // What stackLimit is while no poll is requested.
  uintptr_t realStackLimit() const { return realStackLimit_; }
  // Restores stackLimit, and waits for as long as the world is stopped or this thread is suspended.
  void poll();

  // Sends every running thread to the runtime at its next poll, where it goes on at once.
  static void requestPolls();

  // Whether the thread must not leave a safe region, or pass a poll. See
  // vm/concurrency/suspension.h.
  bool mustRest() const {
    if (!isSuspended && !isMountedSuspended && holds == 0) [[likely]] {
      return false;
    }
    return suspensionDeferrals == 0 &&
           (holds != 0 ||
            (!isChangingMounts && (runsVirtualThread ? isMountedSuspended : isSuspended)));
  }

  // Whether the interpreter must run all of the thread's frames, one instruction at a time.
  bool isObserved() const {
    return tracing.load(std::memory_order_relaxed) != Tracing::kNone || earlyEnd != nullptr;
  }

  // Has this thread, the caller, throw InternalError at its next stack check. For a signal handler.
  void noteMemoryFault();

  bool isInSafeRegion() const { return isLightlySafe_.load() || (mode_.load() & kSafe) != 0; }
  // Not known for certain if the kernel has refused light regions.
  bool isInNativeCode() const { return isLightlySafe_.load() || runsProgramNatives.load(); }

  // Asserts that this is the calling thread, and that it may touch the heap.
  void assertRunning() const { assert(this == current_ && !isInSafeRegion()); }
  // Every path that can reach a safepoint calls this, even when it takes none.
  void assertMayReachSafepoint() const {
    assertRunning();
    assertSafepointAllowed();
  }
  // Asserts that `thread` cannot change its stack while the caller reads it.
  static void assertCallerOrStopped([[maybe_unused]] const ThreadState& thread) {
    assert(&thread == current_ || isHeld(LockRank::kStoppedWorld) || thread.holds != 0);
  }

  void enterSafeRegion() {
    assertMayReachSafepoint();
    markSafe();
  }
  // For native code, which usually comes back soon. To enter and leave then takes no atomic
  // instruction, but a stop that finds the thread there takes a system call.
  void enterSafeRegionLightly() {
    assertMayReachSafepoint();
    if (!allowsLightRegions_) return markSafe();
    isLightlySafe_.store(true, std::memory_order_release);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (mode_.load(std::memory_order_relaxed) != 0) [[unlikely]] {
      markSafeOnce();
    }
  }
  // However it was entered. Blocks while the world is stopped.
  void leaveSafeRegion() {
    assert(this == current_ && isInSafeRegion());
    assertSafepointAllowed();
    isLightlySafe_.store(false, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (mode_.load(std::memory_order_acquire) != 0) markRunning();
    frames = Frames::kChanging;
  }
  // Has no effect if the kernel refuses. Call it before any Thread exists. It takes milliseconds in
  // a process that has other threads.
  static void allowLightRegions();

  // Wakeups::await in a SafeRegion.
  uint32_t block(uint32_t reasons, Deadline deadline = {});

  // May move the lock stack, so a pointer into that is stale after enterMonitor.
  void pushLock(Object* object, bool isLight) {
    if (lockTop == lockEnd) growLockStack();
    *lockTop++ = reinterpret_cast<uintptr_t>(object) | (isLight ? kLightEntry : 0);
  }
  // The entries of the lock stack, oldest first.
  std::span<uintptr_t> heldLocks() { return {lockStack_.data() + 1, lockTop}; }

  // The kernel's id for the thread, and the CPU time that it has used. Zero until it has begun.
  int32_t systemId() const { return systemId_.load(std::memory_order_acquire); }
  std::chrono::nanoseconds cpuTime() const;
  std::chrono::nanoseconds userTime() const;
  // Call it only on the calling thread, or on one that is not running.
  uint64_t allocatedBytes() const { return claimedBytes - (allocationEnd - allocationTop); }
  // Gives up the rest of the thread-local allocation buffer (TLAB).
  void retireAllocationBuffer();

  // All that this thread keeps alive outside its frames. For the collector.
  void visitRoots(RootVisitor visit);

  // What the collector knows of the references in the frames. It need not scan those of a thread
  // that sleeps again and again.
  enum class Frames : uint8_t {
    kChanging,  // the thread has run since they were scanned, or some refer to young objects
    kTenured,
    kMarked,  // tenured, and the cycle that is marking has seen them
  };
  Frames frames = Frames::kChanging;
  // The arrays of its JNI critical sections, but for those that never move.
  std::vector<Object*> pinnedArrays;

  // JNI local references: a stack whose elements keep their addresses.
  std::deque<Object*> localReferences;
  // The JNIEnv, which the runtime layer owns.
  void* nativeEnvironment = nullptr;
  // Whether the thread is in a call to native code other than the class library's.
  std::atomic<bool> runsProgramNatives = false;

  // What the thread acts on at its next stack check: see vm/concurrency/stack_check.h.
  Object* sentException = nullptr;
  std::atomic<bool> metMemoryFault = false;

  // With `holds`, the reasons for mustRest. The last three change only while the thread runs.
  std::atomic<bool> isSuspended = false;
  std::atomic<bool> isMountedSuspended = false;  // the virtual thread that it carries
  std::atomic<uint32_t> suspensionDeferrals = 0;
  std::atomic<bool> isChangingMounts = false;  // known only while mounts are announced
  std::atomic<bool> runsVirtualThread = false;

  // Others change these only while the thread is stopped.
  std::atomic<Tracing> tracing = Tracing::kNone;
  std::unique_ptr<EarlyEnd> earlyEnd;
  Object* announcedException = nullptr;  // thrown, and not caught yet
  uint64_t nextAllocationSample = 0;     // in allocatedBytes

  bool isDaemon = true;
  Wakeups wakeups;
  ThreadActivity activity;
  // The bytes that the thread has taken from the heap, including the unused rest of its TLAB.
  uint64_t claimedBytes = 0;

  static inline constinit std::atomic<bool> timesContention = false;

 private:
  friend class Handshake;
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
  void growLockStack();

  // In safepoint.cpp, with the list of threads.
  void enlist();
  void delist();
  static void reportStopped();
  void markSafeOnce();
  void markRunning();
  void outwaitStop();
  void rest();
  void awaitResumption();
  void requestStop();
  static void awaitAllStopped();
  static void resumeAll();

  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local Thread* current_ =
      nullptr;

  static inline constinit bool allowsLightRegions_ = false;

  std::atomic<uint32_t> mode_ = kSafe;
  std::atomic<bool> isLightlySafe_ = false;
  std::span<std::byte> stacks_;  // for signal handlers, and then the interpreter's slots
  OverflowGuard overflowGuard_;
  SignalMask signalMask_;
  uintptr_t realStackLimit_ = 0;
  std::vector<uintptr_t> lockStack_;
  std::atomic<int32_t> systemId_ = 0;
  clockid_t cpuClock_{};
  Thread* previous_ = nullptr;
  Thread* next_ = nullptr;
};

// While one exists, its thread has something that other threads need, and so is not suspended.
class DeferredSuspension {
 public:
  explicit DeferredSuspension(Thread& thread) : thread_(thread) { ++thread.suspensionDeferrals; }
  DeferredSuspension(const DeferredSuspension&) = delete;
  DeferredSuspension& operator=(const DeferredSuspension&) = delete;
  ~DeferredSuspension() {
    --thread_.suspensionDeferrals;
    if (thread_.mustRest()) thread_.stackLimit = ThreadState::kPollRequested;
  }

 private:
  Thread& thread_;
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
