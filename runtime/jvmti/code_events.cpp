#include "runtime/jvmti/code_events.h"

#include <condition_variable>
#include <mutex>

#include "jit/code/code_cache.h"
#include "jit/deopt/compiled_frames.h"
#include "runtime/binding/java_threads.h"
#include "runtime/jvmti/identifiers.h"
#include "runtime/jvmti/posting.h"
#include "vm/base/events.h"
#include "vm/classes/loader.h"

namespace breve::runtime::jvmti {
namespace {

struct CodeChange {
  jmethodID method;
  const void* code;
  size_t size;  // zero if it was freed
};

constinit Mutex<LockRank::kAgentQueue> queueMutex;
std::condition_variable hasWork;
constinit std::vector<CodeChange> codeChanges;
constinit bool mayHaveFreedObjects = false;

void enqueue(const CodeChange& change) {
  const std::scoped_lock lock(queueMutex);
  codeChanges.push_back(change);
  hasWork.notify_one();
}

void postInPause(jvmtiEvent event,
                 jvmtiEventGarbageCollectionStart jvmtiEventCallbacks::* callback) {
  forEachEnv([&](Env& env) {
    if (phase == JVMTI_PHASE_LIVE && (env.activeEvents & setOf(event)) != 0)
      (env.callbacks.*callback)(&env);
  });
}

void onCollection(const GarbageCollected& collection) {
  if (collection.kind != CollectionKind::kCycle)
    postInPause(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, &Callbacks::GarbageCollectionFinish);
  bool mayHaveFreed = false;
  forEachEnv([&](Env& env) { mayHaveFreed |= env.tags.noteCollection(collection.kind); });
  if (!mayHaveFreed) return;
  const std::scoped_lock lock(queueMutex);
  mayHaveFreedObjects = true;
  hasWork.notify_one();
}

void onVmEvent(const Event& event) {
  if (std::holds_alternative<PauseBegun>(event)) {
    postInPause(JVMTI_EVENT_GARBAGE_COLLECTION_START, &Callbacks::GarbageCollectionStart);
  } else if (const auto* collection = std::get_if<GarbageCollected>(&event)) {
    onCollection(*collection);
  } else if (const auto* made = std::get_if<MethodCompiled>(&event)) {
    if (isActive(JVMTI_EVENT_COMPILED_METHOD_LOAD))
      enqueue(
          {reinterpret_cast<jmethodID>(&made->method->canonical()), made->code, made->codeSize});
  } else if (const auto* freed = std::get_if<CodeFreed>(&event)) {
    if (isActive(JVMTI_EVENT_COMPILED_METHOD_UNLOAD))
      enqueue({reinterpret_cast<jmethodID>(&freed->method->canonical()), freed->code, 0});
  }
}

void postCode(const Posting& to, const CodeChange& change) {
  if (change.size == 0) {
    to.call(to.callbacks().CompiledMethodUnload, change.method, change.code);
  } else {
    to.call(to.callbacks().CompiledMethodLoad, change.method, static_cast<jint>(change.size),
            change.code, 0, nullptr, nullptr);
  }
}

void serve(Thread& thread) {
  while (phase == JVMTI_PHASE_LIVE) {
    std::vector<CodeChange> changes;
    bool mayHaveFreed = false;
    {
      const SafeRegion waiting(thread);
      const std::lock_guard lock(queueMutex);
      queueMutex.await(hasWork, [] { return mayHaveFreedObjects || !codeChanges.empty(); });
      changes.swap(codeChanges);
      std::swap(mayHaveFreed, mayHaveFreedObjects);
    }
    if (mayHaveFreed) postFreedObjects(thread);
    for (const CodeChange& change : changes) {
      post(thread,
           change.size == 0 ? JVMTI_EVENT_COMPILED_METHOD_UNLOAD : JVMTI_EVENT_COMPILED_METHOD_LOAD,
           [&](const Posting& to) {
             if (phase == JVMTI_PHASE_LIVE) postCode(to, change);
           });
    }
  }
}

}  // namespace

void followVmEvents(Thread* thread) {
  constexpr EventSet kQueued = setOf(JVMTI_EVENT_COMPILED_METHOD_LOAD,
                                     JVMTI_EVENT_COMPILED_METHOD_UNLOAD, JVMTI_EVENT_OBJECT_FREE);
  static std::once_flag subscribed;
  static constinit std::atomic<bool> isServed = false;
  std::call_once(subscribed, [] { subscribe(onVmEvent); });
  if (thread != nullptr && phase == JVMTI_PHASE_LIVE && (activeEvents & kQueued) != 0 &&
      !isServed.exchange(true))
    startSystemThread(*thread, "Service Thread", serve);
}

void postStubs(Thread& thread, Env& env) {
  if (!hears(env, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, thread)) return;
  jit::forEachStub([&](std::string_view name, std::span<const std::byte> code) {
    Posting(thread, env)
        .call(env.callbacks.DynamicCodeGenerated, std::string(name).c_str(), code.data(),
              static_cast<jint>(code.size()));
  });
}

void postPresentCode(Thread& thread, Env& env) {
  if (!hears(env, JVMTI_EVENT_COMPILED_METHOD_LOAD, thread)) return;
  std::vector<CodeChange> present;
  forEachMethodOfAnyVersion([&](const Method& method) {
    const jit::CompiledMethod* first = jit::currentCode(method);
    if (first == nullptr) return;
    for (const jit::CompiledMethod* code : {first, jit::optimizedCode(method)}) {
      if (code != nullptr)
        present.push_back({idOfCanonical(method), code->code.data(), code->code.size()});
    }
  });
  for (const CodeChange& change : present) postCode(Posting(thread, env), change);
}

void postFreedObjects(Thread& thread) {
  forEachEnv([&](Env& env) {
    for (const jlong tag : env.tags.takeFreed()) {
      if (phase == JVMTI_PHASE_LIVE && hears(env, JVMTI_EVENT_OBJECT_FREE, thread))
        Posting(thread, env).call(env.callbacks.ObjectFree, tag);
    }
  });
}

}  // namespace breve::runtime::jvmti
