#include "runtime/jvmti/event_control.h"

#include <array>
#include <cstring>
#include <mutex>

#include "runtime/jvmti/agent_threads.h"
#include "runtime/jvmti/code_events.h"
#include "runtime/jvmti/function_table.h"
#include "runtime/jvmti/thread_events.h"
#include "runtime/jvmti/watches.h"
#include "vm/base/settings.h"
#include "vm/debugging/method_watches.h"
#include "vm/library/continuation_names.h"
#include "vm/library/thread_names.h"
#include "vm/model/thread_events.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime::jvmti {
namespace {

struct EventKind {
  jvmtiEvent event;
  Can needed;
  ThreadEventSet sources = 0;
  bool isGlobal = false;  // it cannot be enabled for one thread
};

using enum Can;

constexpr auto kEventKinds = std::to_array<EventKind>({
    {JVMTI_EVENT_VM_INIT, kDoAnything, 0, true},
    {JVMTI_EVENT_VM_DEATH, kDoAnything, 0, true},
    {JVMTI_EVENT_VM_START, kDoAnything, 0, true},
    {JVMTI_EVENT_THREAD_START, kDoAnything, 0, true},
    {JVMTI_EVENT_THREAD_END, kDoAnything},
    {JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, kDoAnything},
    {JVMTI_EVENT_CLASS_LOAD, kDoAnything, kThreadEvents<ClassDefined>},
    {JVMTI_EVENT_CLASS_PREPARE, kDoAnything, kThreadEvents<ClassPrepared>},
    {JVMTI_EVENT_EXCEPTION, kSeeExceptions, kThreadEvents<ExceptionThrown, ExceptionCaught>},
    {JVMTI_EVENT_EXCEPTION_CATCH, kSeeExceptions, kThreadEvents<ExceptionCaught>},
    {JVMTI_EVENT_SINGLE_STEP, kStep},
    {JVMTI_EVENT_FRAME_POP, kSeeFramePops},
    {JVMTI_EVENT_BREAKPOINT, kSetBreakpoints},
    {JVMTI_EVENT_FIELD_ACCESS, kSeeFieldReads, kThreadEvents<FieldTouched, ClassPrepared>},
    {JVMTI_EVENT_FIELD_MODIFICATION, kSeeFieldWrites, kThreadEvents<FieldTouched, ClassPrepared>},
    {JVMTI_EVENT_METHOD_ENTRY, kSeeMethodEntries, kThreadEvents<MethodEntered>},
    {JVMTI_EVENT_METHOD_EXIT, kSeeMethodExits, kThreadEvents<MethodLeaving>},
    {JVMTI_EVENT_NATIVE_METHOD_BIND, kSeeNativeBinding, kThreadEvents<NativeBound>},
    {JVMTI_EVENT_COMPILED_METHOD_LOAD, kSeeCompiledCode, 0, true},
    {JVMTI_EVENT_COMPILED_METHOD_UNLOAD, kSeeCompiledCode, 0, true},
    {JVMTI_EVENT_DYNAMIC_CODE_GENERATED, kDoAnything, 0, true},
    {JVMTI_EVENT_DATA_DUMP_REQUEST, kDoAnything, 0, true},
    {JVMTI_EVENT_MONITOR_WAIT, kSeeMonitors, kThreadEvents<MonitorAwaited>},
    {JVMTI_EVENT_MONITOR_WAITED, kSeeMonitors, kThreadEvents<MonitorRegained>},
    {JVMTI_EVENT_MONITOR_CONTENDED_ENTER, kSeeMonitors, kThreadEvents<MonitorContended>},
    {JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, kSeeMonitors, kThreadEvents<MonitorWon>},
    {JVMTI_EVENT_RESOURCE_EXHAUSTED, kDoAnything, kThreadEvents<ResourceExhausted>},
    {JVMTI_EVENT_GARBAGE_COLLECTION_START, kSeeCollections},
    {JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, kSeeCollections},
    {JVMTI_EVENT_OBJECT_FREE, kSeeFreedObjects},
    {JVMTI_EVENT_VM_OBJECT_ALLOC, kSeeVmAllocations, kThreadEvents<AllocatedForNative>},
    {JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, kSampleAllocations, kThreadEvents<AllocationSampled>},
    {kVirtualThreadStart, kUseVirtualThreads, 0, true},
    {kVirtualThreadEnd, kUseVirtualThreads},
});

// Compiled code announces these only if it was made while they were wanted. A debugger turns them
// on and off at each step, so once wanted they stay so.
constexpr ThreadEventSet kChangingCode = kThreadEvents<ExceptionCaught, MountChanged>;
constexpr EventSet kCallEvents = setOf(JVMTI_EVENT_METHOD_ENTRY, JVMTI_EVENT_METHOD_EXIT);
constexpr EventSet kTracedEvents = kCallEvents | setOf(JVMTI_EVENT_SINGLE_STEP);

// Under controlMutex.
constinit ThreadEventSet lastingSources = 0;
constinit EventSet globallyTraced = 0;

// The callbacks lie in the order of the events' numbers.
EventSet eventsWithCallback(const Env& env) {
  const auto entries =
      std::bit_cast<std::array<uintptr_t, sizeof(Callbacks) / sizeof(void*)>>(env.callbacks);
  EventSet events = 0;
  for (size_t i = 0; i < entries.size(); ++i) events |= EventSet{entries[i] != 0} << i;
  return events;
}

EventSet enabledAnywhere(const Env& env) {
  EventSet events = env.globalEvents;
  const std::scoped_lock lock(agentThreads().mutex);
  for (const auto& [id, thread] : agentThreads().byId) {
    if (const auto record = thread.records.find(&env); record != thread.records.end())
      events |= record->second.events;
  }
  return events;
}

ThreadEventSet sourcesOf(EventSet events) {
  ThreadEventSet sources = lastingSources | kThreadEvents<ThreadStarted, ThreadEnding>;
  if (settings.isDebuggable) sources |= kThreadEvents<InstructionReached, MethodLeaving>;
  for (const EventKind& kind : kEventKinds) {
    if ((events & setOf(kind.event)) != 0) sources |= kind.sources;
  }
  forEachEnv([&](const Env& env) {
    if (env.can(kUseVirtualThreads)) sources |= kThreadEvents<MountChanged>;
  });
  return sources;
}

void follow(Thread* thread) {
  EventSet all = 0;
  EventSet traced = 0;
  forEachEnv([&](Env& env) {
    env.activeEvents = enabledAnywhere(env) & eventsWithCallback(env);
    all |= env.activeEvents;
    if (phase == JVMTI_PHASE_LIVE) traced |= env.activeEvents & env.globalEvents & kTracedEvents;
  });
  activeEvents = all;
  const ThreadEventSet sources = sourcesOf(all);
  const bool changesCode =
      (sources & kChangingCode) != std::exchange(lastingSources, sources & kChangingCode);
  listen(postThreadEvent, sources);
  const bool changesTracing = traced != std::exchange(globallyTraced, traced);
  if (thread == nullptr) return;
  if (changesCode) dropAllCode(*thread);
  if (changesCode || changesTracing)
    StoppedWorld(*thread).forEachThread([](Thread& each) { adoptIdentity(each); });
}

// Runs `change`, which may throw, and then has the VM follow.
void changeAndFollow(FunctionRef<void(Thread*)> change) {
  if (phase == JVMTI_PHASE_ONLOAD) {
    change(nullptr);
    followAgents(nullptr);
    return;
  }
  inVm([&](Thread& thread) {
    change(&thread);
    followAgents(&thread);
  });
}

void setForThread(Env& env, Thread& thread, Handle named, EventSet event, bool isOn) {
  const Handle javaThread = liveThread(thread, named);
  {
    const std::scoped_lock lock(agentThreads().mutex);
    EventSet& events = agentThreads().of(javaThread.get()).records[&env].events;
    events = isOn ? events | event : events & ~event;
  }
  if ((event & kTracedEvents) == 0) return;
  followAgents(&thread);
  const Handshake handshake(thread, [&](const Thread& other) { return runs(other, javaThread); });
  for (Thread* stopped : handshake.threads()) adoptIdentity(*stopped);
}

void setEventMode(Env& env, jvmtiEventMode mode, jvmtiEvent event, jthread named) {
  const auto* kind = std::ranges::find(kEventKinds, event, &EventKind::event);
  require(kind != kEventKinds.end(), JVMTI_ERROR_INVALID_EVENT_TYPE);
  require(mode == JVMTI_ENABLE || mode == JVMTI_DISABLE, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(mode == JVMTI_DISABLE || env.can(kind->needed), JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
  require(named == nullptr || !kind->isGlobal, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  changeAndFollow([&](Thread* thread) {
    if (named != nullptr) {
      require(thread != nullptr, JVMTI_ERROR_INVALID_THREAD);
      setForThread(env, *thread, handleOf(named), setOf(event), mode == JVMTI_ENABLE);
    } else if (mode == JVMTI_ENABLE) {
      env.globalEvents |= setOf(event);
    } else {
      env.globalEvents &= ~setOf(event);
    }
  });
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): the interface reserves further arguments
jvmtiError setEventModeForAgent(jvmtiEnv* env, jvmtiEventMode mode, jvmtiEvent event,
                                jthread thread, ...) {
  return runForAgent(env, kOnLoad | kStarted, kDoAnything,
                     [&](Env& own) { setEventMode(own, mode, event, thread); });
}

void setCallbacks(Env& env, const jvmtiEventCallbacks* given, jint size) {
  require(size >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  Callbacks callbacks{};
  if (given != nullptr)
    std::memcpy(static_cast<void*>(&callbacks), given, std::min<size_t>(size, sizeof callbacks));
  changeAndFollow([&](Thread* /*thread*/) { env.callbacks = callbacks; });
}

// Code must be made with these in mind from the start.
constexpr auto kDebugging =
    Capabilities::of({kSeeFieldWrites, kSeeFieldReads, kPopFrame, kAccessLocals, kStep,
                      kSeeFramePops, kSetBreakpoints, kReturnEarly});

Capabilities potentialCapabilities() {
  const Can firstUnknown = library::hasContinuations() ? kDoAnything : kUseVirtualThreads;
  uint64_t bits = Capabilities::of({firstUnknown}).bits - 1;
  if (phase != JVMTI_PHASE_ONLOAD && !settings.isDebuggable) bits &= ~kDebugging.bits;
  return {bits};
}

Capabilities setOfAgent(const jvmtiCapabilities& given) {
  return {std::bit_cast<std::array<uint64_t, 2>>(given)[0]};
}

jvmtiCapabilities forAgent(Capabilities set) {
  return std::bit_cast<jvmtiCapabilities>(std::array<uint64_t, 2>{set.bits, 0});
}

void getPotentialCapabilities(Env& /*env*/, jvmtiCapabilities& result) {
  result = forAgent(potentialCapabilities());
}

void getCapabilities(Env& env, jvmtiCapabilities& result) { result = forAgent({env.capabilities}); }

void addCapabilities(Env& env, const jvmtiCapabilities& given) {
  const Capabilities wanted = setOfAgent(given);
  require((wanted.bits & ~potentialCapabilities().bits) == 0, JVMTI_ERROR_NOT_AVAILABLE);
  if (phase == JVMTI_PHASE_ONLOAD && wanted.hasAny(kDebugging)) settings.isDebuggable = true;
  changeAndFollow([&](Thread* /*thread*/) { env.capabilities |= wanted.bits; });
}

void relinquishCapabilities(Env& env, const jvmtiCapabilities& given) {
  env.capabilities &= ~setOfAgent(given).bits;
}

void dispose(Env& env) {
  env.isDisposed = true;
  if (phase == JVMTI_PHASE_DEAD || phase == JVMTI_PHASE_PRIMORDIAL) return;
  changeAndFollow([&](Thread* thread) {
    if (thread == nullptr) return;
    env.tags.clear();
    forgetWatches(*thread, env);
    StoppedWorld(*thread).forEachThread([](Thread& each) { adoptIdentity(each); });
  });
}

void generateEvents(Call& call, jvmtiEvent event) {
  require(event == JVMTI_EVENT_COMPILED_METHOD_LOAD || event == JVMTI_EVENT_DYNAMIC_CODE_GENERATED,
          JVMTI_ERROR_ILLEGAL_ARGUMENT);
  if (event == JVMTI_EVENT_DYNAMIC_CODE_GENERATED) {
    postStubs(call.thread, call.env);
    return;
  }
  require(call.env.can(kSeeCompiledCode), JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
  postPresentCode(call.thread, call.env);
}

}  // namespace

void followAgents(Thread* thread) {
  if (thread == nullptr) {
    follow(nullptr);
    followVmEvents(nullptr);
    return;
  }
  {
    const SafepointLock lock(*thread, controlMutex);
    follow(thread);
  }
  followVmEvents(thread);
}

void adoptIdentity(Thread& thread) {
  const bool runsVirtual = isWanted<MountChanged>() && thread.currentThread != thread.javaThread;
  Object* identity = runsVirtual ? thread.currentThread : thread.javaThread;
  EventSet events = 0;
  if (identity != nullptr && phase == JVMTI_PHASE_LIVE) {
    const std::scoped_lock lock(agentThreads().mutex);
    thread.isMountedSuspended = runsVirtual && agentThreads().isVirtualSuspended(identity);
    forEachEnv([&](const Env& env) {
      const ThreadRecord* record = agentThreads().find(env, identity);
      events |= env.activeEvents & (env.globalEvents | (record == nullptr ? 0 : record->events));
    });
  }
  thread.runsVirtualThread = runsVirtual;
  setTracing(thread, (events & setOf(JVMTI_EVENT_SINGLE_STEP)) != 0 ? Tracing::kInstructions
                     : (events & kCallEvents) != 0                  ? Tracing::kCalls
                                                                    : Tracing::kNone);
}

void forgetThread(Thread& thread, Object* javaThread) {
  thread.assertRunning();
  const std::scoped_lock lock(agentThreads().mutex);
  agentThreads().byId.erase(library::threadId.get(javaThread));
}

bool hears(const Env& env, jvmtiEvent event, const Thread& thread) {
  if ((env.activeEvents & setOf(event)) == 0) return false;
  if ((env.globalEvents & setOf(event)) != 0) return true;
  if (thread.currentThread == nullptr) return false;
  const std::scoped_lock lock(agentThreads().mutex);
  const ThreadRecord* record = agentThreads().find(env, thread.currentThread);
  return record != nullptr && (record->events & setOf(event)) != 0;
}

void addEventFunctions(FunctionTable& table) {
  table.SetEventNotificationMode = setEventModeForAgent;
  expose<setCallbacks, kOnLoadOrLive>(table.SetEventCallbacks);
  expose<generateEvents>(table.GenerateEvents);
  expose<getPotentialCapabilities, kOnLoadOrLive>(table.GetPotentialCapabilities);
  expose<getCapabilities, kAnyPhase>(table.GetCapabilities);
  expose<addCapabilities, kOnLoadOrLive>(table.AddCapabilities);
  expose<relinquishCapabilities, kOnLoadOrLive>(table.RelinquishCapabilities);
  expose<dispose, kAnyPhase>(table.DisposeEnvironment);
}

}  // namespace breve::runtime::jvmti
