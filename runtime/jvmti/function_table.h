// JVMTI's functions are written as typed C++ functions that throw their errors, and their glue is
// derived:
//
//   void isInterface(Call& call, Class& type, jboolean& result) { ... }
//   expose<isInterface, kStarted>(table.IsInterface);
//
// One that takes a Call runs in the VM, as JNI's functions do. One that takes an Env runs wherever
// its caller does, even before there is a thread. A jclass arrives as a Class&, a jmethodID as a
// MethodId, another reference as a Handle, and a pointer that may not be null as a C++ reference.
#pragma once

#include <cstdlib>
#include <span>
#include <string_view>
#include <type_traits>

#include "runtime/jni/environment.h"
#include "runtime/jvmti/environment.h"
#include "runtime/jvmti/identifiers.h"
#include "vm/objects/exceptions.h"

namespace breve::runtime::jvmti {

using FunctionTable = jvmtiInterface_1;

void addClassFunctions(FunctionTable& table);
void addEventFunctions(FunctionTable& table);
void addFrameFunctions(FunctionTable& table);
void addGeneralFunctions(FunctionTable& table);
void addHeapFunctions(FunctionTable& table);
void addMemberFunctions(FunctionTable& table);
void addModuleFunctions(FunctionTable& table);
void addMonitorFunctions(FunctionTable& table);
void addRawMonitorFunctions(FunctionTable& table);
void addSuspensionFunctions(FunctionTable& table);
void addThreadFunctions(FunctionTable& table);
void addTransformationFunctions(FunctionTable& table);
void addWatchFunctions(FunctionTable& table);

struct Call {
  Env& env;
  Thread& thread;

  template <typename Reference = jobject>
  Reference local(Object* object) const {
    return static_cast<Reference>(Environment::of(thread).newLocal(object));
  }

  jclass local(const Class& type) const { return local<jclass>(type.mirror); }
};

// A bit for each jvmtiPhase.
using Phases = uint32_t;
inline constexpr Phases kOnLoad = 1 << JVMTI_PHASE_ONLOAD;
inline constexpr Phases kLive = 1 << JVMTI_PHASE_LIVE;
inline constexpr Phases kStarted = kLive | 1 << JVMTI_PHASE_START;
inline constexpr Phases kOnLoadOrLive = kOnLoad | kLive;
inline constexpr Phases kAnyPhase = UINT32_MAX;

// Memory that the agent gives back with Deallocate.
template <typename T>
T* allocate(size_t count) {
  if (count == 0) return nullptr;
  void* memory = std::calloc(count, sizeof(T));  // NOLINT(cppcoreguidelines-no-malloc)
  require(memory != nullptr, JVMTI_ERROR_OUT_OF_MEMORY);
  return static_cast<T*>(memory);
}

inline char* copyOf(std::string_view text) {
  char* copy = allocate<char>(text.size() + 1);
  text.copy(copy, text.size());
  return copy;
}

// Of the table's Signature attribute. Null if it has none.
char* copyOfSignature(const ClassFile& file, AttributeTable table);

template <typename Range, typename T>
void giveAll(const Range& values, jint& count, T*& result) {
  result = allocate<T>(std::ranges::size(values));
  count = static_cast<jint>(std::ranges::size(values));
  std::ranges::copy(values, result);
}

// Runs `body` in the VM, for a caller in native code. Java's exceptions become errors.
void inVm(FunctionRef<void(Thread&)> body);

template <typename To, typename From>
To fromAgent(From value) {
  if constexpr (std::is_same_v<To, Handle>) {
    return handleOf(value);
  } else if constexpr (std::is_same_v<To, Class&>) {
    return classOf(value);
  } else if constexpr (std::is_same_v<To, MethodId>) {
    return MethodId::check(value);
  } else if constexpr (std::is_same_v<To, std::string_view>) {
    require(value != nullptr, JVMTI_ERROR_NULL_POINTER);
    return value;
  } else if constexpr (std::is_reference_v<To>) {
    require(value != nullptr, JVMTI_ERROR_NULL_POINTER);
    return *value;
  } else {
    return value;
  }
}

jvmtiError runForAgent(jvmtiEnv* env, Phases phases, Can needed,
                       FunctionRef<void(Env&)> body) noexcept;

template <typename... Parameters, typename... Natives>
void callFromAgent(void (*function)(Env&, Parameters...), Env& env, Natives... arguments) {
  function(env, fromAgent<Parameters>(arguments)...);
}

template <typename... Parameters, typename... Natives>
void callFromAgent(void (*function)(Call&, Parameters...), Env& env, Natives... arguments) {
  inVm([&](Thread& thread) {
    Call call{env, thread};
    function(call, fromAgent<Parameters>(arguments)...);
  });
}

template <auto kFunction, Phases kPhases = kLive, Can kNeeded = Can::kDoAnything,
          typename... Natives>
void expose(jvmtiError (*&entry)(jvmtiEnv*, Natives...)) {
  entry = [](jvmtiEnv* given, Natives... arguments) {
    return runForAgent(given, kPhases, kNeeded,
                       [&](Env& env) { callFromAgent(kFunction, env, arguments...); });
  };
}

// For an entry that JDK 17's jvmti.h still calls reserved.
template <auto kFunction, Can kNeeded, typename... Natives>
void exposeLater(void*& reserved) {
  jvmtiError (*entry)(jvmtiEnv*, Natives...) = nullptr;
  expose<kFunction, kLive, kNeeded>(entry);
  reserved = reinterpret_cast<void*>(entry);
}

}  // namespace breve::runtime::jvmti
