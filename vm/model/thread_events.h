// The events at which a thread can be made to wait, or to run other code: those that debuggers and
// recorders need. Unlike those of vm/base/events.h, each is announced at a safepoint of the thread
// that it concerns, and only while some listener wants its kind.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "vm/base/events.h"
#include "vm/model/handle.h"
#include "vm/model/slot.h"

namespace breve {

class Thread;
struct Class;
struct Field;
struct Method;

struct ClassDefined {
  Class* type;
};

// No other thread initializes the class until the listeners have returned.
struct ClassPrepared {
  Class* type;
};

// The class's own initializer is about to run.
struct ClassInitializing {
  Class* type;
};

// An agent has given the class a file that does not derive from the former one.
struct ClassReplaced {
  Class* type;
};

// Announced by the thread that starts it.
struct ThreadLaunching {
  Handle javaThread;
};

struct ThreadStarted {};
struct ThreadEnding {};

// What the library says of the virtual thread that the announcing thread carries.
struct MountChanged {
  enum class Step : uint8_t {
    kStarted,
    kEnding,
    kMounting,
    kMounted,
    kUnmounting,
    kUnmounted,
    kHidden,  // it acts as its carrier for a moment
    kShown,
  };
  Step step;
};

struct MonitorContended {
  Handle object;
};

struct MonitorWon {
  Handle object;
  std::chrono::nanoseconds since;  // the uptime at which the contention began
};

struct MonitorAwaited {
  Handle object;
  std::optional<std::chrono::nanoseconds> timeout;
};

struct MonitorRegained {
  Handle object;
  std::optional<std::chrono::nanoseconds> timeout;
  std::chrono::nanoseconds since;
  bool hasTimedOut;
};

struct ParkEnded {
  std::chrono::nanoseconds since;
  bool isAbsolute;  // these two are as Unsafe.park got them
  int64_t time;
};

struct SleepEnded {
  std::chrono::nanoseconds since;
  std::chrono::nanoseconds duration;  // that was asked for
};

struct AllocationSampled {
  Handle object;
};

// By JNI or reflection, where no bytecode shows it.
struct AllocatedForNative {
  Handle object;
};

// An OutOfMemoryError is about to be thrown.
struct ResourceExhausted {
  std::string_view description;
  bool isOfHeap;
  bool isOfThreads;
};

// In the newest frame.
struct ExceptionThrown {
  Handle exception;
  Method* catcher;  // null if no frame will catch it
  uint32_t handler;
};

struct ExceptionCaught {
  Handle exception;
  Method* catcher;
  uint32_t handler;
};

// The next three concern the newest frame, which is interpreted, and come only if the thread is
// traced or the method is watched (see vm/debugging/method_watches.h).
struct InstructionReached {
  bool isMarked;
};

struct MethodEntered {};

struct MethodLeaving {
  bool isAbrupt;  // by an exception
  Slot result;    // if it is primitive
  Handle object;
};

// Native code is about to read or write a field.
struct FieldTouched {
  Field* field;
  Handle holder;  // null for a static field
  bool isWritten;
  Slot value;  // if it is primitive
  Handle object;
};

struct NativeBound {
  Method* method;
  void** code;  // which a listener may replace
};

using ThreadEvent =
    std::variant<ClassDefined, ClassPrepared, ClassInitializing, ClassReplaced, ThreadLaunching,
                 ThreadStarted, ThreadEnding, MountChanged, MonitorContended, MonitorWon,
                 MonitorAwaited, MonitorRegained, ParkEnded, SleepEnded, AllocationSampled,
                 AllocatedForNative, ResourceExhausted, ExceptionThrown, ExceptionCaught,
                 InstructionReached, MethodEntered, MethodLeaving, FieldTouched, NativeBound>;

// A bit for each kind.
using ThreadEventSet = uint32_t;

template <typename... Kinds>
inline constexpr ThreadEventSet kThreadEvents =
    (0U | ... | []<typename Kind, typename... All>(Kind*, std::variant<All...>*) {
      uint32_t bit = 1;
      static_cast<void>(((!std::is_same_v<Kind, All> && (bit <<= 1) != 0) && ...));
      return bit;
    }(static_cast<Kinds*>(nullptr), static_cast<ThreadEvent*>(nullptr)));

inline constinit std::atomic<ThreadEventSet> wantedThreadEvents = 0;

template <typename... Kinds>
bool isWanted() {
  return (wantedThreadEvents.load(std::memory_order_relaxed) & kThreadEvents<Kinds...>) != 0;
}

// It may call Java and native code. What it throws is dropped, and a pending exception is set aside
// meanwhile.
using ThreadEventListener = void (*)(Thread& thread, const ThreadEvent& event);

// Replaces what the listener has asked for before. Code that was compiled while exceptions or
// mounts were not wanted does not announce them: see vm/debugging/method_watches.h.
void listen(ThreadEventListener listener, ThreadEventSet wanted);

// In vm/concurrency.
void deliverThreadEvent(Thread& thread, const ThreadEvent& event) noexcept;

template <typename Kind>
void announce(Thread& thread, const Kind& event) {
  if (isWanted<Kind>()) [[unlikely]] {
    deliverThreadEvent(thread, event);
  }
}

// The `since` of an event that will be announced when a wait is over. Zero if none wants it.
template <typename Kind>
std::chrono::nanoseconds beginTiming() {
  return isWanted<Kind>() ? uptime() : std::chrono::nanoseconds();
}

// Announces AllocatedForNative, and returns where the object then is. In vm/concurrency.
Object* deliverAllocation(Thread& thread, Object* object);

template <typename T>
T* announceAllocation(Thread& thread, T* object) {
  return isWanted<AllocatedForNative>() ? static_cast<T*>(deliverAllocation(thread, object))
                                        : object;
}

}  // namespace breve
