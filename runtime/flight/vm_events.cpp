#include "runtime/flight/vm_events.h"

#include <array>
#include <utility>

#include "runtime/binding/builtin.h"
#include "runtime/flight/event_types.h"
#include "runtime/flight/output.h"
#include "runtime/flight/thread_buffers.h"
#include "runtime/management/history.h"
#include "runtime/process/logging.h"
#include "vm/classes/loader.h"
#include "vm/continuations/continuation.h"
#include "vm/heap/heap.h"
#include "vm/library/flight_names.h"
#include "vm/library/thread_names.h"
#include "vm/methods/method_body.h"
#include "vm/methods/profile.h"
#include "vm/model/thread_events.h"
#include "vm/objects/strings.h"

namespace breve::runtime::flight {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

// What a field of time holds if it does not apply.
constexpr int64_t kNoTime = INT64_MIN;

// Null unless a recording wants an event that has lasted so long.
const Type* wanted(std::string_view name, nanoseconds duration = nanoseconds::max()) {
  const Type* type = enabledEvent(name);
  return type != nullptr && duration >= type->settings.threshold.load() ? type : nullptr;
}

// An event of the calling Java thread that ends now. Without `since`, it has no duration.
void record(Thread& thread, std::string_view name, std::optional<nanoseconds> since,
            Fields fields) {
  if (since == 0ns || thread.currentThread == nullptr) return;  // it began before it was wanted
  const nanoseconds now = uptime();
  const Type* type = since ? wanted(name, now - *since) : wanted(name);
  if (type == nullptr) return;
  const StackTrace stack = type->settings.wantsStack ? stackOf(thread) : StackTrace();
  const LockedJournal journal;
  if (isExcluded(journal, thread.currentThread)) return;
  journal->addEvent(*type,
                    {{"startTime", since.value_or(now)},
                     {"duration", now - since.value_or(now)},
                     {"eventThread", thread.currentThread},
                     {"stackTrace", &stack}},
                    fields);
}

// The same for any thread, whatever its state.
void recordAnywhere(std::string_view name, nanoseconds duration, Fields fields) {
  const Type* type = wanted(name, duration);
  if (type == nullptr) return;
  const LockedJournal journal;
  journal->addEvent(*type,
                    {{"startTime", uptime() - duration},
                     {"duration", duration},
                     {"eventThread", journal->keyOfSystemThread()}},
                    fields);
}

const Class* classOf(Object* object) { return object == nullptr ? nullptr : object->type.get(); }
uintptr_t addressOf(Object* object) { return reinterpret_cast<uintptr_t>(object); }

// Whether a throttled event may be recorded now. After a quiet time, a few may come at once.
bool isDue(const Type& type) {
  constexpr int kLargestBurst = 16;
  static constinit std::atomic<nanoseconds> next{};
  const nanoseconds interval = type.settings.interval;
  const nanoseconds now = uptime();
  nanoseconds due = next;
  return interval != nanoseconds::max() && due <= now &&
         next.compare_exchange_strong(due,
                                      std::max(due, now - kLargestBurst * interval) + interval);
}

void recordPinning(Thread& thread, nanoseconds since, std::string_view operation,
                   library::PinReason reason) {
  record(thread, "jdk.VirtualThreadPinned", since,
         {{"blockingOperation", operation},
          {"pinnedReason", reason == library::PinReason::kCriticalSection
                               ? "In critical section"
                               : "Native or VM frame on stack"},
          {"carrierThread", thread.javaThread}});
}

constinit thread_local nanoseconds lastParkSince{};

// What ThreadStart says of the parent. Its keys are good for one epoch.
struct Launch {
  uint64_t epoch = 0;
  Key parent = 0;
  Key stack = 0;
};

std::unordered_map<int64_t, Launch>& launches(const LockedJournal& /*journal*/) {
  static auto& byThreadId = *new std::unordered_map<int64_t, Launch>;
  return byThreadId;
}

class ThreadEventRecorder {
 public:
  explicit ThreadEventRecorder(Thread& thread) : thread_(thread) {}

  void operator()(const ClassInitializing& event) const {
    if (event.type->isEvent) registerIfAutomatic(thread_, *event.type);
  }

  void operator()(const ClassReplaced& event) const { instrumentAgain(thread_, *event.type); }

  void operator()(const ClassDefined& event) const {
    const Class* type = event.type;
    record(thread_, "jdk.ClassDefine", {},
           {{"definedClass", type}, {"definingClassLoader", type->loader}});
    record(thread_, "jdk.ClassLoad", {},
           {{"loadedClass", type},
            {"definingClassLoader", type->loader},
            {"initiatingClassLoader", type->loader}});
  }

  void operator()(const ThreadLaunching& event) const {
    const Type& type = typeNamed("jdk.ThreadStart");
    const StackTrace stack = type.settings.wantsStack ? stackOf(thread_) : StackTrace();
    const LockedJournal journal;
    launches(journal)[library::threadId.get(event.javaThread)] = {
        journal->epoch(), journal->keyOf(thread_.currentThread), journal->keyOf(&stack)};
  }

  void operator()(const ThreadStarted& /*event*/) const {
    if (thread_.javaThread == nullptr) return;
    const LockedJournal journal;
    const auto entry = launches(journal).extract(library::threadId.get(thread_.javaThread));
    const Type* type = wanted("jdk.ThreadStart");
    if (type == nullptr) return;
    const Launch launch =
        entry && entry.mapped().epoch == journal->epoch() ? entry.mapped() : Launch();
    journal->addEvent(*type, {{"startTime", uptime()},
                              {"eventThread", thread_.javaThread},
                              {"stackTrace", launch.stack},
                              {"thread", thread_.javaThread},
                              {"parentThread", launch.parent}});
  }

  void operator()(const ThreadEnding& /*event*/) const {
    record(thread_, "jdk.ThreadEnd", {}, {{"thread", thread_.javaThread}});
    freeThreadBuffer();
  }

  void operator()(const MonitorWon& event) const {
    Object* object = event.object.get();
    record(thread_, "jdk.JavaMonitorEnter", event.since,
           {{"monitorClass", classOf(object)}, {"address", addressOf(object)}});
    notePinning(event.since, "Contended monitor enter");
  }

  void operator()(const MonitorRegained& event) const {
    Object* object = event.object.get();
    if (object->type->name.starts_with(library::flight::kInternalPackage)) return;
    record(thread_, "jdk.JavaMonitorWait", event.since,
           {{"monitorClass", classOf(object)},
            {"timeout", event.timeout.value_or(0ns) / 1ms},
            {"timedOut", event.hasTimedOut},
            {"address", addressOf(object)}});
    notePinning(event.since, "Object.wait");
  }

  void operator()(const ParkEnded& event) const {
    lastParkSince = event.since;
    if (thread_.currentThread == nullptr) return;
    Object* blocker = library::threadParkBlocker.get(thread_.currentThread);
    record(thread_, "jdk.ThreadPark", event.since,
           {{"parkedClass", classOf(blocker)},
            {"timeout", event.isAbsolute || event.time == 0 ? kNoTime : event.time},
            {"until", event.isAbsolute ? event.time : kNoTime},
            {"address", addressOf(blocker)}});
  }

  // Since JDK 21, the library records this itself.
  void operator()(const SleepEnded& event) const {
    record(thread_, "jdk.ThreadSleep", event.since, {{"time", event.duration / 1ms}});
  }

  // A sample stands for all that the thread has allocated since its previous one.
  void operator()(const AllocationSampled& event) const {
    static constinit thread_local uint64_t atLastAnnounced = 0;
    static constinit thread_local uint64_t unrecorded = 0;
    const uint64_t allocated = thread_.allocatedBytes();
    const size_t size = sizeOf(event.object.get());
    // The previous announcement may be that of an earlier recording.
    const uint64_t weight =
        std::min(allocated - std::exchange(atLastAnnounced, allocated), size + (16 * kMiB));
    const Class* type = classOf(event.object.get());
    record(thread_, "jdk.ObjectAllocationInNewTLAB", {},
           {{"objectClass", type}, {"allocationSize", size}, {"tlabSize", weight}});
    const Type* sample = wanted("jdk.ObjectAllocationSample");
    if (sample == nullptr) return;
    unrecorded += weight;
    if (isDue(*sample))
      record(thread_, sample->name, {},
             {{"objectClass", type}, {"weight", std::exchange(unrecorded, 0)}});
  }

  template <typename Other>
  void operator()(const Other& /*event*/) const {}

 private:
  // A virtual thread that could have left its carrier would not have announced the wait.
  void notePinning(nanoseconds since, std::string_view operation) const {
    if (thread_.currentThread != thread_.javaThread)
      recordPinning(thread_, since, operation, library::PinReason::kNative);
  }

  Thread& thread_;
};

void onThreadEvent(Thread& thread, const ThreadEvent& event) {
  std::visit(ThreadEventRecorder(thread), event);
}

// Listeners are called one at a time.
class EventRecorder {
 public:
  void operator()(const GarbageCollected& event) {
    if (event.kind == CollectionKind::kCards) return;
    const uint32_t id = ++collections_;
    const nanoseconds pause = event.kind == CollectionKind::kCycle ? 0ns : event.duration;
    const std::string_view name = collectorName(event.kind);
    recordHeap(id, "Before GC", event.duration, event.usedBefore, event.committed);
    recordAnywhere("jdk.GarbageCollection", event.duration,
                   {{"gcId", id},
                    {"name", name},
                    {"cause", event.cause},
                    {"sumOfPauses", pause},
                    {"longestPause", pause}});
    recordAnywhere(event.kind == CollectionKind::kYoung ? "jdk.YoungGarbageCollection"
                                                        : "jdk.OldGarbageCollection",
                   event.duration, {{"gcId", id}});
    recordAnywhere(pause == 0ns ? "jdk.GCPhaseConcurrent" : "jdk.GCPhasePause", event.duration,
                   {{"gcId", id}, {"name", name}});
    recordHeap(id, "After GC", 0ns, event.usedAfter, event.committed);
  }

  void operator()(const MethodCompiled& event) {
    // The levels of HotSpot's two compilers, by which tools tell code that still counts.
    const int level = event.tier == Tier::kOptimizer ? 4 : 3;
    recordAnywhere("jdk.Compilation", event.duration,
                   {{"compileId", ++compilations_},
                    {"compiler", nameOf(event.tier)},
                    {"method", event.method},
                    {"compileLevel", level},
                    {"succeded", true},
                    {"isOsr", event.reason == CompileReason::kLoop},
                    {"codeSize", event.codeSize},
                    {"inlinedBytes", inlinedBytes(event)}});
  }

  void operator()(const CompileRefused& event) {
    if (wanted("jdk.CompilationFailure") == nullptr) return;
    recordAnywhere(
        "jdk.CompilationFailure", 0ns,
        {{"failureMessage", event.method->qualifiedName() + ": " + std::string(event.reason)},
         {"compileId", ++compilations_}});
  }

  void operator()(const Deoptimized& event) const {
    if (!event.endsFrame) return;
    recordAnywhere("jdk.Deoptimization", 0ns,
                   {{"compiler", nameOf(Tier::kOptimizer)},
                    {"method", event.method},
                    {"lineNumber", static_cast<uint32_t>(lineNumberAt(*event.method, event.bci))},
                    {"bci", classFileBci(*event.method, event.bci)},
                    {"reason", nameOf(event.cause)},
                    {"action", "reinterpret"}});
  }

  void operator()(const ClassUnloaded& event) const {
    const Class* type = event.unloaded;
    if (type->isLaterVersion()) return;
    recordAnywhere("jdk.ClassUnload", 0ns,
                   {{"unloadedClass", type}, {"definingClassLoader", type->loader}});
  }

  template <typename Other>
  void operator()(const Other& /*event*/) const {}

 private:
  static size_t inlinedBytes(const MethodCompiled& event) {
    const MethodBody* body = event.method->body;
    const size_t own = body == nullptr ? 0 : body->bytecode.size;
    return event.bytecodeSize - std::min(event.bytecodeSize, own);
  }

  void recordHeap(uint32_t id, std::string_view when, nanoseconds ago, size_t used,
                  size_t committed) const {
    recordAnywhere("jdk.GCHeapSummary", ago,
                   {{"gcId", id},
                    {"when", when},
                    {"committedSize", committed},
                    {"reservedSize", heapLimit_},
                    {"heapUsed", used}});
  }

  size_t heapLimit_ = heapStatistics().whole.max;
  uint32_t collections_ = 0;
  uint32_t compilations_ = 0;
};

// JDK 25 calls this after a virtual thread has parked on its carrier.
void postPinnedEvent(Thread& thread, Handle operation) {
  if (!isRecording() || thread.continuation == nullptr) return;
  recordPinning(thread, std::exchange(lastParkSince, 0ns), toModifiedUtf8OrEmpty(operation.get()),
                thread.continuation->pinReason());
}

const Builtins pinningBuiltins{"java/lang/VirtualThread",
                               {builtin<postPinnedEvent>("postPinnedEvent")}};

}  // namespace

void startListening() {
  subscribe([recorder = EventRecorder()](const Event& event) mutable {
    if (isRecording()) std::visit(recorder, event);
    if (const auto* unloading = std::get_if<ClassUnloaded>(&event)) {
      LockedJournal()->forgetAddresses();
      forgetEventType(*unloading->unloaded);
    }
  });
  followSettings();
}

void followSettings() {
  static constexpr auto kSources = std::to_array<std::pair<std::string_view, ThreadEventSet>>({
      {"jdk.ClassDefine", kThreadEvents<ClassDefined>},
      {"jdk.ClassLoad", kThreadEvents<ClassDefined>},
      {"jdk.ThreadStart", kThreadEvents<ThreadLaunching, ThreadStarted>},
      {"jdk.JavaMonitorEnter", kThreadEvents<MonitorWon>},
      {"jdk.JavaMonitorWait", kThreadEvents<MonitorRegained>},
      {"jdk.ThreadPark", kThreadEvents<ParkEnded>},
      {"jdk.ThreadSleep", kThreadEvents<SleepEnded>},
      {"jdk.VirtualThreadPinned", kThreadEvents<ParkEnded, MonitorWon, MonitorRegained>},
      {"jdk.ObjectAllocationSample", kThreadEvents<AllocationSampled>},
      {"jdk.ObjectAllocationInNewTLAB", kThreadEvents<AllocationSampled>},
  });
  ThreadEventSet events = kThreadEvents<ClassInitializing, ClassReplaced, ThreadEnding>;
  for (const auto& [name, sources] : kSources)
    events |= enabledEvent(name) != nullptr ? sources : 0;
  listen(onThreadEvent, events);
}

}  // namespace breve::runtime::flight
