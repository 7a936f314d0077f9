// The part of a thread that the interpreter and compiled code read and write directly.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "vm/model/object.h"

namespace breve {

struct InterpreterFrame;
struct ExitFrame;
struct Slot;
class Rooted;
class RunningContinuation;

struct ThreadState {
  // Set in stackLimit, it makes every stack check fail. One test thus serves both as the check for
  // overflow and as the safepoint poll.
  static constexpr uintptr_t kPollRequested = UINTPTR_MAX;
  // Set in an entry of the lock stack if leaving it does not change the object: an earlier entry
  // names that too, or it has this thread's bias.
  static constexpr uintptr_t kLightEntry = 1;
  // No object has this status, as a contended one has a hash.
  static constexpr uint32_t kNoBias = Object::kLockMask;

  std::atomic<uintptr_t> stackLimit = 0;

  std::byte* allocationTop = nullptr;
  std::byte* allocationEnd = nullptr;

  // The monitors held, in the order of entry. lockTop is one past the newest, and the word before
  // the oldest is zero, so lockTop[-1] can always be read.
  uintptr_t* lockTop = nullptr;
  uintptr_t* lockEnd = nullptr;
  std::atomic<uint32_t> bias = kNoBias;  // see vm/threads/lock_bias.h

  Object* pendingException = nullptr;
  Object* javaThread = nullptr;  // the java.lang.Thread
  // The same, or the virtual thread that it carries.
  Object* currentThread = nullptr;
  Object* scopedValueCache = nullptr;

  // The newest interpreted frame, and where compiled code newer than it called out (see frames.h).
  InterpreterFrame* topFrame = nullptr;
  ExitFrame* compiledExit = nullptr;

  // The memory in which interpreted frames lie, growing upwards.
  Slot* slotsBegin = nullptr;
  Slot* slotsEnd = nullptr;

  Rooted* rooted = nullptr;
  uint32_t hashState = 1;  // of the generator of identity hashes; never zero

  // The innermost continuation that is running. It can be suspended only while `pins` is as it was
  // at its start.
  RunningContinuation* continuation = nullptr;
  uint32_t pins = 0;

  // How many other threads keep this one at rest, to look at its frames.
  std::atomic<uint32_t> holds = 0;

  // While a routine runs under the profiler, the frame that called it (see
  // jit/code/routine_tracing.h).
  const ExitFrame* routineFrame = nullptr;

  bool hasBiasIn(uint32_t status) const {
    return (status & ~Object::kAgeMask) == bias.load(std::memory_order_relaxed);
  }
};

// While one exists the running continuation cannot be suspended, which would discard C++ frames.
class Pinned {
 public:
  explicit Pinned(ThreadState& thread) : pins_(thread.pins) { ++pins_; }
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  ~Pinned() { --pins_; }

 private:
  uint32_t& pins_;
};

}  // namespace breve
