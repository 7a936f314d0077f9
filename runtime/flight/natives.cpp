// The natives by which the library runs recordings, and those that its EventWriter calls.

#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "runtime/flight/binding.h"
#include "runtime/flight/output.h"
#include "runtime/flight/recorder_thread.h"
#include "runtime/flight/thread_buffers.h"
#include "runtime/flight/vm_events.h"
#include "runtime/flight/warnings.h"
#include "runtime/jni/platform_strings.h"
#include "vm/base/clocks.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/heap.h"
#include "vm/heap/machine_limits.h"
#include "vm/library/attach_names.h"
#include "vm/library/flight_names.h"
#include "vm/objects/strings.h"

namespace breve::runtime::flight {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;
namespace names = library::flight;

// Recordings

void registerNatives(Thread& /*thread*/) { startListening(); }

bool create(Thread& thread, bool pretendsToFail) {
  if (pretendsToFail) raise(thread, library::illegalStateException, "Unable to start Jfr");
  return true;
}

void begin(Thread& thread) {
  beginRecording();
  wakeRecorderThread(thread);
}

bool isOn(Thread& /*thread*/) { return isRecording(); }

void changeOutput(Thread& thread, Handle path) {
  setOutput(thread, path ? std::optional(toPlatformText(thread, path)) : std::nullopt);
}

void storeMetadata(Thread& thread, Handle bytes) {
  const std::span content = bytes.array()->elements<uint8_t>();
  setMetadata(thread, {content.begin(), content.end()});
}

template <auto kFunction>
auto withoutThread(Thread& /*thread*/) {
  return kFunction();
}

template <auto kSetter, typename Size = int64_t>
void setSize(Thread& /*thread*/, Size size) {
  kSetter(std::max<Size>(size, 0));
}

// Breve writes no dump when it crashes: the repository has all up to the last flush.
constinit Handle dumpPath;

void setDumpPath(Thread& /*thread*/, Handle path) {
  const Handle former = std::exchange(dumpPath, path ? newGlobalRoot(path.get()) : Handle());
  if (former) freeGlobalRoot(former);
}

Object* currentDumpPath(Thread& thread) {
  return dumpPath ? dumpPath.get() : newString(thread, "");
}

// Settings

template <auto kSetting, typename Given>
bool set(Thread& /*thread*/, int64_t id, Given value) {
  const Type* type = findType(id);
  if (type != nullptr)
    type->settings.*kSetting = static_cast<decltype((type->settings.*kSetting).load())>(value);
  return true;
}

void setEnabled(Thread& thread, int64_t id, bool isEnabled) {
  set<&EventSettings::isEnabled>(thread, id, isEnabled);
  followSettings();
}

// Limited so that sums of times cannot overflow.
nanoseconds intervalOf(int64_t milliseconds) {
  return std::clamp<std::chrono::milliseconds>(milliseconds * 1ms, 0ms, 24h);
}

void setSamplingPeriod(Thread& thread, int64_t id, int64_t milliseconds) {
  set<&EventSettings::interval>(thread, id, intervalOf(milliseconds));
  if (isRecording()) wakeRecorderThread(thread);
}

// A negative count means no limit.
bool setThrottle(Thread& thread, int64_t id, int64_t count, int64_t milliseconds) {
  return set<&EventSettings::interval>(thread, id,
                                       count < 0    ? 0ns
                                       : count == 0 ? nanoseconds::max()
                                                    : intervalOf(milliseconds) / count);
}

void refuseProcessorTimeSamples(Thread& /*thread*/, int64_t rateOrPeriod) {
  if (rateOrPeriod != 0) warn("Breve does not record jdk.CPUTimeSample; use jdk.ExecutionSample");
}

void refuseOldObjects(Thread& /*thread*/, int64_t timeForPaths) {
  if (timeForPaths > 0) warn("Breve does not record paths to roots; use a heap dump");
}

Object* refuseMethodTraces(Thread& thread, Handle classes) {
  if (classes && classes.array()->length != 0)
    warn("Breve does not record jdk.MethodTrace or jdk.MethodTiming");
  return newArray(thread, BasicType::kLong, 0);
}

// What events are made of

int64_t ticks(Thread& /*thread*/) { return uptime().count(); }

double ticksPerNanosecond(Thread& /*thread*/) { return 1; }

int64_t classKey(Thread& /*thread*/, Class& type) {
  return static_cast<int64_t>(LockedJournal()->keyOf(&type));
}

int64_t threadKey(Thread& /*thread*/, Handle javaThread) {
  return static_cast<int64_t>(LockedJournal()->keyOf(javaThread.get()));
}

bool addString(Thread& /*thread*/, int64_t key, Handle string) {
  LockedJournal()->addString(key, toUtf16(string.get()));
  return true;
}

using StackFilter = std::vector<FilteredFrame>;

// A filter's id is its address. Freeing only empties it, since the library may do that twice.
int64_t newStackFilter(Thread& /*thread*/, Handle classes, Handle methods) {
  auto filter = std::make_unique<StackFilter>();
  for (int32_t i = 0; i < classes.array()->length; ++i) {
    filter->push_back(
        {toInternalName(classes.array()->at(i)), toModifiedUtf8OrEmpty(methods.array()->at(i))});
  }
  return reinterpret_cast<int64_t>(filter.release());
}

void freeStackFilter(Thread& /*thread*/, int64_t filter) {
  *reinterpret_cast<StackFilter*>(filter) = {};
}

int64_t filteredStackKey(Thread& thread, int32_t skipped, int64_t filter) {
  const StackTrace stack =
      filter <= 0 ? stackOf(thread, skipped)
                  : stackOf(thread, skipped, *reinterpret_cast<const StackFilter*>(filter));
  return static_cast<int64_t>(LockedJournal()->keyOf(&stack));
}

int64_t stackKey(Thread& thread, int32_t skipped) { return filteredStackKey(thread, skipped, -1); }

bool flushWriter(Thread& thread, Handle /*writer*/, int32_t used, int32_t requested) {
  makeRoom(thread, used, requested);
  return false;
}

template <bool kIsExcluded>
void setExclusion(Thread& /*thread*/, Handle javaThread) {
  if (javaThread) setExcluded(javaThread.get(), kIsExcluded);
}

bool isThreadExcluded(Thread& /*thread*/, Handle javaThread) {
  return javaThread && isExcluded(LockedJournal(), javaThread.get());
}

void noteDataLoss(Thread& /*thread*/, int64_t bytes) {
  static constinit int64_t total = 0;
  if (const Type* type = enabledEvent("jdk.DataLoss")) {
    LockedJournal()->addEvent(
        *type, {{"startTime", uptime()}, {"amount", bytes}, {"total", total += bytes}});
  }
}

// The process and its messages

Object* processId(Thread& thread) { return newString(thread, std::to_string(getpid())); }

template <auto kAmount>
int64_t machineMemory(Thread& /*thread*/) {
  struct sysinfo machine{};
  sysinfo(&machine);
  return static_cast<int64_t>(machine.*kAmount * machine.mem_unit);
}

bool isContainerized(Thread& thread) {
  return std::cmp_less(availableMemory(), machineMemory<&sysinfo::totalram>(thread)) ||
         availableProcessors() < get_nprocs();
}

void setLogLevel(Thread& /*thread*/, Handle tag) { names::logLevel.set(tag, names::kWarningLevel); }

void log(Thread& /*thread*/, int32_t /*tags*/, int32_t /*level*/, Handle message) {
  warn(toModifiedUtf8OrEmpty(message.get()));
}

void reportUncaught(Thread& thread, Handle /*javaThread*/, Handle exception) {
  warn(toModifiedUtf8OrEmpty(
      library::attach::describeObject.callVirtual<Object*>(thread, exception)));
}

// The library cannot go on without its repository.
void abortRecorder(Thread& thread, Handle message) {
  raise(thread, library::internalError, toModifiedUtf8OrEmpty(message.get()));
}

const Builtins recorderBuiltins{
    names::kNativesClass,
    {native<registerNatives>("registerNatives"), native<create>("createJFR"),
     native<constant<true>>("destroyJFR"), native<constant<true>>("isAvailable"),
     native<constant<true>>("isProduct"), native<begin>("beginRecording"),
     native<endRecording>("endRecording"), native<isOn>("isRecording"),
     native<changeOutput>("setOutput"), native<storeMetadata>("storeMetadataDescriptor"),
     native<flush>("flush", "()V"), native<withoutThread<markChunkFinal>>("markChunkFinal"),
     native<withoutThread<isChunkFull>>("shouldRotateDisk"),
     native<withoutThread<chunkBeginTime>>("getChunkStartNanos"),
     native<withoutThread<timeNow>>("nanosNow"),
     native<setSize<setChunkSize>>("setFileNotification"),
     native<setSize<setMemorySize>>("setMemorySize"),
     native<setSize<setThreadBufferSize>>("setThreadBufferSize"),
     native<setSize<setStackDepth, int32_t>>("setStackDepth"), native<setDumpPath>("setDumpPath"),
     native<currentDumpPath>("getDumpPath"),
     // The journal is one buffer that grows, and the library names each chunk's file.
     noOperation("setGlobalBufferCount"), noOperation("setGlobalBufferSize"),
     noOperation("setRepositoryLocation"), noOperation("setSampleThreads"),

     native<setEnabled>("setEnabled"),
     native<set<&EventSettings::wantsStack, bool>>("setStackTraceEnabled"),
     native<set<&EventSettings::threshold, int64_t>>("setThreshold"),
     native<setSamplingPeriod>("setMethodSamplingPeriod"), native<setThrottle>("setThrottle"),
     // These are for events that Breve does not record.
     native<constant<true>>("setCutoff"), noOperation("setMiscellaneous"),
     noOperation("drainStaleMethodTracerIds"), native<refuseProcessorTimeSamples>("setCPURate"),
     native<refuseProcessorTimeSamples>("setCPUPeriod"),
     native<refuseOldObjects>("emitOldObjectSamples"),
     native<refuseMethodTraces>("setMethodTraceFilters"),

     native<ticks>("counterTime"), native<constant<kNanosecondsPerSecond>>("getTicksFrequency"),
     native<ticksPerNanosecond>("getTimeConversionFactor"), native<classKey>("getClassId"),
     native<threadKey>("getThreadId"), native<addString>("addStringConstant"),
     native<stackKey>("getStackTraceId", "(I)J"),
     native<filteredStackKey>("getStackTraceId", "(IJ)J"),
     native<newStackFilter>("registerStackFilter"),
     native<freeStackFilter>("unregisterStackFilter"), native<currentWriter>("getEventWriter"),
     native<newWriter>("newEventWriter"), native<flushWriter>("flush"),
     native<commitEvent>("commit"), native<setExclusion<true>>("exclude"),
     native<setExclusion<false>>("include"),
     native<isThreadExcluded>("isExcluded", "(Ljava/lang/Thread;)Z"),
     native<noteDataLoss>("emitDataLoss"),

     native<processId>("getPid"), native<isContainerized>("isContainerized"),
     native<machineMemory<&sysinfo::totalram>>("hostTotalMemory"),
     native<machineMemory<&sysinfo::totalswap>>("hostTotalSwapMemory"),
     native<setLogLevel>("subscribeLogLevel"), native<log>("log"),
     native<reportUncaught>("uncaughtException"), native<abortRecorder>("abort")}};

const Builtins poolBuiltins{names::kStringPool17,
                            {native<constant<names::kNotPooled>>("addString")}};

}  // namespace
}  // namespace breve::runtime::flight
