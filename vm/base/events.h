// The one stream of what the VM did. Logs, reports and tests all read it.
//
// A listener runs on the thread that publishes, perhaps while the world is stopped. It must not
// touch the Java heap or reach a safepoint, and it copies what it keeps: metadata can be unloaded.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <variant>

#include "vm/base/settings.h"

namespace breve {

struct Class;
struct Method;
struct CallSite;
enum class CacheState : uint8_t;
enum class DeoptCause : uint8_t;

struct ClassLoaded {
  const Class* loaded;
  std::string_view source;
};

// Or a later version of a class, which no frame runs any more.
struct ClassUnloaded {
  const Class* unloaded;
};

// kStale: a path that had not run when the method was last compiled has become hot.
// kSaved: an earlier run optimized it.
enum class CompileReason : uint8_t {
  kCalls,
  kLoop,
  kFirstCall,
  kRequested,
  kStale,
  kSaved,
  kCounting,
  kDeep
};

struct MethodCompiled {
  const Method* method;
  Tier tier;
  CompileReason reason;
  const std::byte* code;
  size_t codeSize;
  std::chrono::nanoseconds duration;
  size_t bytecodeSize = 0;  // including inlined methods
};

struct CodeFreed {
  const Method* method;
  const std::byte* code;
};

struct CompileRefused {
  const Method* method;
  std::string_view reason;
  Tier tier = Tier::kTemplate;
};

// Optimized code has been invalidated, or one of its frames has been deoptimized.
struct Deoptimized {
  const Method* compiled;
  const Method* method;  // where it happened, perhaps inlined
  uint32_t bci;
  DeoptCause cause;
  bool endsFrame;  // otherwise `method` and `bci` say nothing
};

// On-stack replacement: an interpreted frame moved into compiled code at the head of a loop.
struct LoopEntered {
  const Method* method;
  uint32_t bci;
};

struct CallSiteChanged {
  const Method* caller;
  const CallSite* site;
  CacheState from;
  CacheState to;
  const Class* receiver;
  const Method* target;
  Tier tier;  // of the code that met the receiver
};

enum class CollectionKind : uint8_t {
  kYoung,
  kFull,
  kCycle,  // concurrent; the others are pauses
  kCards,  // a part of a young collection's work, done ahead of it
};
inline constexpr size_t kCollectionKinds = 4;
constexpr size_t indexOf(CollectionKind kind) { return static_cast<size_t>(kind); }

struct PauseBegun {};

// A pause has ended, or a cycle's marking has.
struct GarbageCollected {
  CollectionKind kind;
  std::string_view cause;
  size_t usedBefore;
  size_t usedAfter;
  size_t committed;
  std::chrono::nanoseconds duration;
  size_t oldBefore = 0;  // the old generation's share of usedBefore
};

enum class CacheOutcome : uint8_t { kRead, kUsed, kNotUsed, kSaved, kNotSaved, kRemoved };

// The cache between runs was asked for something, or given something.
struct CacheConsulted {
  std::string_view subject;
  CacheOutcome outcome;
  std::string_view detail;  // how much, or why not
};

// Published once, just before the process ends.
struct VmExiting {};

using Event = std::variant<ClassLoaded, ClassUnloaded, MethodCompiled, CompileRefused, Deoptimized,
                           LoopEntered, CallSiteChanged, CodeFreed, PauseBegun, GarbageCollected,
                           CacheConsulted, VmExiting>;

// Listeners are called one at a time, and do not subscribe others.
void subscribe(std::function<void(const Event&)> listener);
void publish(const Event& event);

std::chrono::nanoseconds uptime();

}  // namespace breve
