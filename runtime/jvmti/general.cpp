// The functions that concern no thread, class or object.

#include <array>
#include <ctime>

#include "runtime/jni/function_table.h"
#include "runtime/jvmti/function_table.h"
#include "runtime/process/logging.h"
#include "runtime/process/properties.h"
#include "vm/heap/machine_limits.h"
#include "vm/library/names.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime::jvmti {
namespace {

void allocateBytes(Env& /*env*/, jlong size, unsigned char*& result) {
  require(size >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  result = allocate<unsigned char>(size);
}

// NOLINTNEXTLINE(cppcoreguidelines-no-malloc)
void deallocate(Env& /*env*/, unsigned char* memory) { std::free(memory); }

void getPhase(Env& /*env*/, jvmtiPhase& result) { result = phase; }
void getStorage(Env& env, void*& result) { result = env.storage; }
void setStorage(Env& env, const void* data) { env.storage = const_cast<void*>(data); }
void getLocationFormat(Env& /*env*/, jvmtiJlocationFormat& result) {
  result = JVMTI_JLOCATION_JVMBCI;
}
void getProcessors(Env& /*env*/, jint& result) { result = availableProcessors(); }

void getVersion(Env& /*env*/, jint& result) {
  result = JVMTI_VERSION_INTERFACE_JVMTI | library::release.feature << JVMTI_VERSION_SHIFT_MAJOR;
}

void getErrorName(Env& /*env*/, jvmtiError error, char*& result) {
#define BREVE_NAMED(name) \
  std::pair { JVMTI_ERROR_##name, "JVMTI_ERROR_" #name }
  constexpr std::array kNames = {
      BREVE_NAMED(NONE),
      BREVE_NAMED(INVALID_THREAD),
      BREVE_NAMED(INVALID_THREAD_GROUP),
      BREVE_NAMED(INVALID_PRIORITY),
      BREVE_NAMED(THREAD_NOT_SUSPENDED),
      BREVE_NAMED(THREAD_SUSPENDED),
      BREVE_NAMED(THREAD_NOT_ALIVE),
      BREVE_NAMED(INVALID_OBJECT),
      BREVE_NAMED(INVALID_CLASS),
      BREVE_NAMED(CLASS_NOT_PREPARED),
      BREVE_NAMED(INVALID_METHODID),
      BREVE_NAMED(INVALID_LOCATION),
      BREVE_NAMED(INVALID_FIELDID),
      BREVE_NAMED(INVALID_MODULE),
      BREVE_NAMED(NO_MORE_FRAMES),
      BREVE_NAMED(OPAQUE_FRAME),
      BREVE_NAMED(TYPE_MISMATCH),
      BREVE_NAMED(INVALID_SLOT),
      BREVE_NAMED(DUPLICATE),
      BREVE_NAMED(NOT_FOUND),
      BREVE_NAMED(INVALID_MONITOR),
      BREVE_NAMED(NOT_MONITOR_OWNER),
      BREVE_NAMED(INTERRUPT),
      BREVE_NAMED(INVALID_CLASS_FORMAT),
      BREVE_NAMED(CIRCULAR_CLASS_DEFINITION),
      BREVE_NAMED(FAILS_VERIFICATION),
      BREVE_NAMED(UNSUPPORTED_REDEFINITION_METHOD_ADDED),
      BREVE_NAMED(UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED),
      BREVE_NAMED(INVALID_TYPESTATE),
      BREVE_NAMED(UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED),
      BREVE_NAMED(UNSUPPORTED_REDEFINITION_METHOD_DELETED),
      BREVE_NAMED(UNSUPPORTED_VERSION),
      BREVE_NAMED(NAMES_DONT_MATCH),
      BREVE_NAMED(UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED),
      BREVE_NAMED(UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED),
      BREVE_NAMED(UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED),
      BREVE_NAMED(UNMODIFIABLE_CLASS),
      BREVE_NAMED(UNMODIFIABLE_MODULE),
      BREVE_NAMED(NOT_AVAILABLE),
      BREVE_NAMED(MUST_POSSESS_CAPABILITY),
      BREVE_NAMED(NULL_POINTER),
      BREVE_NAMED(ABSENT_INFORMATION),
      BREVE_NAMED(INVALID_EVENT_TYPE),
      BREVE_NAMED(ILLEGAL_ARGUMENT),
      BREVE_NAMED(NATIVE_METHOD),
      BREVE_NAMED(CLASS_LOADER_UNSUPPORTED),
      BREVE_NAMED(OUT_OF_MEMORY),
      BREVE_NAMED(ACCESS_DENIED),
      BREVE_NAMED(WRONG_PHASE),
      BREVE_NAMED(INTERNAL),
      BREVE_NAMED(UNATTACHED_THREAD),
      BREVE_NAMED(INVALID_ENVIRONMENT),
      std::pair{kUnsupportedOperation, "JVMTI_ERROR_UNSUPPORTED_OPERATION"}};
#undef BREVE_NAMED
  const auto* found = std::ranges::find(kNames, error, &decltype(kNames)::value_type::first);
  require(found != kNames.end(), JVMTI_ERROR_ILLEGAL_ARGUMENT);
  result = copyOf(found->second);
}

void setVerbose(Env& /*env*/, jvmtiVerboseFlag flag, jboolean isOn) {
  require(flag == JVMTI_VERBOSE_OTHER || flag == JVMTI_VERBOSE_GC || flag == JVMTI_VERBOSE_CLASS ||
              flag == JVMTI_VERBOSE_JNI,
          JVMTI_ERROR_ILLEGAL_ARGUMENT);
  if (flag == JVMTI_VERBOSE_GC || flag == JVMTI_VERBOSE_CLASS)
    setLogged(flag == JVMTI_VERBOSE_GC ? LogTopic::kGc : LogTopic::kClasses, isOn != JNI_FALSE);
}

void getPropertyNames(Env& /*env*/, jint& count, char**& result) {
  std::vector<char*> keys;
  for (const auto& [key, value] : systemProperties()) keys.push_back(copyOf(key));
  giveAll(keys, count, result);
}

void getProperty(Env& /*env*/, std::string_view key, char*& result) {
  const auto properties = systemProperties();
  const auto found = properties.find(key);
  require(found != properties.end(), JVMTI_ERROR_NOT_AVAILABLE);
  result = copyOf(found->second);
}

void setProperty(Env& /*env*/, std::string_view key, const char* value) {
  require(systemProperties().contains(key), JVMTI_ERROR_NOT_AVAILABLE);
  if (value != nullptr) setPropertyForAgent(std::string(key), value);
}

void getTime(Env& /*env*/, jlong& result) {
  result = std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

template <jvmtiTimerKind kKind>
void getTimerInfo(Env& /*env*/, jvmtiTimerInfo& info) {
  info = {.max_value = -1, .kind = kKind};
}

void getJniFunctions(Env& /*env*/, jniNativeInterface*& result) {
  auto* copy = allocate<runtime::FunctionTable>(1);
  *copy = jniFunctions();
  result = copy;
}

// The entries that this JDK's agents do not know stay as they are.
void setJniFunctions(Call& call, const jniNativeInterface& functions) {
  const size_t newer = library::since(24) ? 2 : library::since(19) ? 1 : 0;
  const StoppedWorld world(call.thread);
  std::copy_n(reinterpret_cast<void* const*>(&functions), sizeof(functions) / sizeof(void*) + newer,
              reinterpret_cast<void**>(&jniFunctions()));
}

template <typename Info>
void listNoExtensions(Env& /*env*/, jint& count, Info*& result) {
  count = 0;
  result = nullptr;
}

void setExtensionCallback(Env& /*env*/, jint /*index*/, jvmtiExtensionEvent /*callback*/) {
  throw Failure{JVMTI_ERROR_ILLEGAL_ARGUMENT};
}

}  // namespace

void addGeneralFunctions(FunctionTable& table) {
  expose<allocateBytes, kAnyPhase>(table.Allocate);
  expose<deallocate, kAnyPhase>(table.Deallocate);
  expose<getPhase, kAnyPhase>(table.GetPhase);
  expose<getStorage, kAnyPhase>(table.GetEnvironmentLocalStorage);
  expose<setStorage, kAnyPhase>(table.SetEnvironmentLocalStorage);
  expose<getLocationFormat, kAnyPhase>(table.GetJLocationFormat);
  expose<getProcessors, kAnyPhase>(table.GetAvailableProcessors);
  expose<getVersion, kAnyPhase>(table.GetVersionNumber);
  expose<getErrorName, kAnyPhase>(table.GetErrorName);
  expose<setVerbose, kAnyPhase>(table.SetVerboseFlag);
  expose<getPropertyNames, kOnLoadOrLive>(table.GetSystemProperties);
  expose<getProperty, kOnLoadOrLive>(table.GetSystemProperty);
  expose<setProperty, kOnLoad>(table.SetSystemProperty);
  expose<getTime, kAnyPhase>(table.GetTime);
  expose<getTimerInfo<JVMTI_TIMER_ELAPSED>, kAnyPhase>(table.GetTimerInfo);
  expose<getTimerInfo<JVMTI_TIMER_TOTAL_CPU>, kStarted, Can::kGetOwnCpuTime>(
      table.GetCurrentThreadCpuTimerInfo);
  expose<getTimerInfo<JVMTI_TIMER_TOTAL_CPU>, kLive, Can::kGetCpuTime>(table.GetThreadCpuTimerInfo);
  expose<getJniFunctions, kStarted>(table.GetJNIFunctionTable);
  expose<setJniFunctions, kStarted>(table.SetJNIFunctionTable);
  expose<listNoExtensions<jvmtiExtensionFunctionInfo>, kOnLoadOrLive>(table.GetExtensionFunctions);
  expose<listNoExtensions<jvmtiExtensionEventInfo>, kOnLoadOrLive>(table.GetExtensionEvents);
  expose<setExtensionCallback, kOnLoadOrLive>(table.SetExtensionEventCallback);
}

}  // namespace breve::runtime::jvmti
