// The natives of the beans for the runtime, class loading, compilation and the VM's options.
#include <fmt/core.h>
#include <jni.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "runtime/binding/builtin.h"
#include "runtime/binding/object_arrays.h"
#include "runtime/jni/platform_strings.h"
#include "runtime/management/flag_actions.h"
#include "runtime/management/heap_dump.h"
#include "runtime/management/history.h"
#include "runtime/process/logging.h"
#include "vm/base/events.h"
#include "vm/base/fatal.h"
#include "vm/classes/loader.h"
#include "vm/concurrency/thread_life.h"
#include "vm/heap/machine_limits.h"
#include "vm/library/attach_names.h"
#include "vm/library/management_names.h"
#include "vm/objects/boxes.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

namespace names = library::management;
using namespace std::chrono_literals;

void declareFeatures(Thread& /*thread*/) {
  for (const LibraryField<bool>& feature : names::supportedFeatures) feature.setStatic(true);
}

bool isCounting(Thread& /*thread*/) { return true; }
bool timesContention(Thread& /*thread*/) { return Thread::timesContention; }

int64_t loadedClasses(Thread& /*thread*/) { return static_cast<int64_t>(classCounts().loaded); }
int64_t unloadedClasses(Thread& /*thread*/) { return static_cast<int64_t>(classCounts().unloaded); }

template <LogTopic kTopic>
bool isVerbose(Thread& /*thread*/) {
  return isLogged(kTopic);
}
void setVerboseClasses(Thread& /*thread*/, bool isOn) { setLogged(LogTopic::kClasses, isOn); }

int64_t startTime(Thread& /*thread*/) {
  static const int64_t time =
      (std::chrono::system_clock::now().time_since_epoch() - uptime()) / 1ms;
  return time;
}

int64_t timeSinceStart(Thread& /*thread*/) { return uptime() / 1ms; }
int64_t compileTime(Thread& /*thread*/) { return totalCompileTime() / 1ms; }
int32_t processId(Thread& /*thread*/) { return getpid(); }
int32_t processors(Thread& /*thread*/) { return availableProcessors(); }

template <auto kCounter>
auto countOfThreads(Thread& /*thread*/) {
  return (threadCounts.*kCounter).load();
}

void refuseCounter(Thread& thread) {
  raise(thread, library::unsupportedOperationException,
        "Breve does not support HotSpot's internal counters");
}

void dumpHeapTo(Thread& thread, Handle /*self*/, Handle path, bool isOfLive) {
  if (!path) throwNullPointer(thread);
  try {
    dumpHeap(thread, {toPlatformText(thread, path), isOfLive});
  } catch (const DumpError& error) {
    raise(thread, library::attach::ioException, error.what());
  }
}

template <typename T>
void setFlagTo(Thread& thread, Handle name, T value) {
  std::string text;
  if constexpr (std::is_same_v<T, Handle>) {
    text = toPlatformText(thread, value);
  } else {
    text = fmt::format("{}", value);
  }
  const std::string refusal = setFlag(toModifiedUtf8(name.get()), text);
  if (!refusal.empty()) raise(thread, library::illegalArgumentException, refusal);
}

int32_t flagCount(Thread& /*thread*/) { return static_cast<int32_t>(currentFlagValues().size()); }

Array* flagNames(Thread& thread) {
  return newArrayFrom(
      thread, library::string, currentFlagValues(),
      [](Thread& current, const FlagValue& known) { return newString(current, known.flag.name); });
}

template <typename Number>
Object* boxNumber(Thread& thread, BasicType type, std::string_view text) {
  Number number{};
  std::from_chars(text.data(), text.data() + text.size(), number);
  return box(thread, type, {std::bit_cast<uint64_t>(number)});
}

Object* boxValue(Thread& thread, const FlagValue& known) {
  using enum BasicType;
  if (known.flag.isText()) return newPlatformString(thread, known.value);
  if (known.flag.isSwitch()) return box(thread, kBoolean, {known.value == "true" ? 1U : 0U});
  if (known.flag.isReal()) return boxNumber<double>(thread, kDouble, known.value);
  if (known.flag.isSigned()) return boxNumber<int64_t>(thread, kLong, known.value);
  return boxNumber<uint64_t>(thread, kLong, known.value);
}

Object* originOf(Thread& thread, const FlagValue& known) {
  names::flagOrigin.initialized(thread);
  switch (known.origin) {
    case FlagOrigin::kDefault: return names::defaultOrigin.getStatic();
    case FlagOrigin::kCommandLine: return names::commandLineOrigin.getStatic();
    case FlagOrigin::kManagement: return names::managementOrigin.getStatic();
    case FlagOrigin::kChosenByVm: return names::ergonomicOrigin.getStatic();
  }
}

Object* newFlag(Thread& thread, const FlagValue& known) {
  constexpr bool kIsExternal = true;
  const Rooted origin(thread, originOf(thread, known));
  const Rooted name(thread, newString(thread, known.flag.name));
  const Rooted value(thread, boxValue(thread, known));
  return names::newFlag.construct(thread, name, value, isWritableFlag(known.flag.name), kIsExternal,
                                  origin);
}

// A null `wanted` asks for all flags.
int32_t getFlags(Thread& thread, Handle wanted, Handle results) {
  const std::vector<FlagValue> all = currentFlagValues();
  const auto nameOf = [](const FlagValue& known) { return known.flag.name; };
  int32_t count = 0;
  for (int32_t i = 0; i < results.array()->length; ++i) {
    const auto known = wanted
                           ? std::ranges::find(all, toModifiedUtf8(wanted.array()->at(i)), nameOf)
                           : all.begin() + i;
    if (known == all.end()) continue;
    Object* made = newFlag(thread, *known);
    results.array()->put(count++, made);
  }
  return count;
}

const Builtins vmBeanBuiltins{
    "sun/management/VMManagementImpl",
    {builtin<declareFeatures>("initOptionalSupportFields"),
     builtin<isCounting>("isThreadCpuTimeEnabled"),
     builtin<isCounting>("isThreadAllocatedMemoryEnabled"),
     builtin<timesContention>("isThreadContentionMonitoringEnabled"),
     builtin<loadedClasses>("getTotalClassCount"),
     builtin<unloadedClasses>("getUnloadedClassCount"),
     builtin<isVerbose<LogTopic::kClasses>>("getVerboseClass"),
     builtin<isVerbose<LogTopic::kGc>>("getVerboseGC"),
     builtin<startTime>("getStartupTime"),
     builtin<timeSinceStart>("getUptime0"),
     builtin<compileTime>("getTotalCompileTime"),
     builtin<processId>("getProcessId"),
     builtin<processors>("getAvailableProcessors"),
     builtin<countOfThreads<&ThreadCounts::started>>("getTotalThreadCount"),
     builtin<countOfThreads<&ThreadCounts::live>>("getLiveThreadCount"),
     builtin<countOfThreads<&ThreadCounts::peak>>("getPeakThreadCount"),
     builtin<countOfThreads<&ThreadCounts::daemons>>("getDaemonThreadCount"),
     builtin<refuseCounter>("getSafepointCount"),
     builtin<refuseCounter>("getTotalSafepointTime"),
     builtin<refuseCounter>("getSafepointSyncTime"),
     builtin<refuseCounter>("getTotalApplicationNonStoppedTime"),
     builtin<refuseCounter>("getLoadedClassSize"),
     builtin<refuseCounter>("getUnloadedClassSize"),
     builtin<refuseCounter>("getClassLoadingTime"),
     builtin<refuseCounter>("getMethodDataSize"),
     builtin<refuseCounter>("getInitializedClassCount"),
     builtin<refuseCounter>("getClassInitializationTime"),
     builtin<refuseCounter>("getClassVerificationTime")}};

const Builtins internalThreadBuiltins{"sun/management/HotspotThread",
                                      {builtin<refuseCounter>("getInternalThreadCount"),
                                       builtin<refuseCounter>("getInternalThreadTimes0")}};

const Builtins classLoadingBuiltins{"sun/management/ClassLoadingImpl",
                                    {builtin<setVerboseClasses>("setVerboseClass")}};

const Builtins flagBuiltins{
    "com/sun/management/internal/Flag",
    {noOperation("initialize"), builtin<flagCount>("getInternalFlagCount"),
     builtin<flagNames>("getAllFlagNames"), builtin<getFlags>("getFlags"),
     builtin<setFlagTo<int64_t>>("setLongValue"), builtin<setFlagTo<bool>>("setBooleanValue"),
     builtin<setFlagTo<Handle>>("setStringValue")}};

const Builtins diagnosticBuiltins{"com/sun/management/internal/HotSpotDiagnostic",
                                  {builtin<dumpHeapTo>("dumpHeap0")}};

}  // namespace

// The table through which libmanagement would reach the VM. Builtins replace its native methods, so
// all that it calls is the function that tells the table's version.
extern "C" JNIEXPORT void* JVM_GetManagement(jint version) {
  constexpr size_t kTableSize = 64;
  constexpr size_t kVersionEntry = 2;
  static const jint kVersion = version;
  static auto table = [] {
    std::array<jint (*)(), kTableSize> functions{};
    functions.fill(
        []() -> jint { fatal("a function of the management interface is not implemented"); });
    functions[kVersionEntry] = [] { return kVersion; };
    return functions;
  }();
  return static_cast<void*>(table.data());
}

}  // namespace breve::runtime
