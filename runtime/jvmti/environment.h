// One agent's connection to the VM, and the phase that the VM is in.
#pragma once

#include <jvmti.h>

#include <atomic>
#include <string>
#include <vector>

#include "runtime/jvmti/capabilities.h"
#include "runtime/jvmti/tags.h"
#include "vm/base/function_ref.h"

namespace breve::runtime::jvmti {

// What the build's jvmti.h, which is JDK 17's, lacks.
inline constexpr auto kVirtualThreadStart = static_cast<jvmtiEvent>(87);
inline constexpr auto kVirtualThreadEnd = static_cast<jvmtiEvent>(88);
inline constexpr auto kUnsupportedOperation = static_cast<jvmtiError>(73);

struct Callbacks : jvmtiEventCallbacks {
  jvmtiEventThreadStart virtualThreadStart;
  jvmtiEventThreadEnd virtualThreadEnd;
};

// A bit for each jvmtiEvent.
using EventSet = uint64_t;

template <typename... Events>
constexpr EventSet setOf(Events... events) {
  return (EventSet{0} | ... | (EventSet{1} << (events - JVMTI_MIN_EVENT_TYPE_VAL)));
}

// It lasts as long as the process, even if its agent disposes of it.
struct Env : jvmtiEnv {
  static Env& create();

  bool can(Can one) const { return Capabilities{capabilities}.has(one); }

  std::atomic<bool> isDisposed = false;
  std::atomic<uint64_t> capabilities = 0;
  std::atomic<void*> storage = nullptr;
  Callbacks callbacks{};
  std::atomic<EventSet> globalEvents = 0;
  // Those that have a callback and are enabled, for all threads or for some.
  std::atomic<EventSet> activeEvents = 0;
  Tags tags;
  std::atomic<Env*> next = nullptr;
};

// The oldest first, without those that are disposed of.
void forEachEnv(FunctionRef<void(Env&)> visit);

inline constinit std::atomic<jvmtiPhase> phase = JVMTI_PHASE_ONLOAD;

// For GetEnv. Null if this JDK has no such version of JVMTI.
jvmtiEnv* newEnvironment(jint version);

inline bool isJvmtiVersion(jint version) {
  return (version & JVMTI_VERSION_MASK_INTERFACE_TYPE) == JVMTI_VERSION_INTERFACE_JVMTI;
}

}  // namespace breve::runtime::jvmti
