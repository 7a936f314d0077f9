#include "runtime/jvmti/agent_threads.h"

#include <mutex>

#include "runtime/jvmti/identifiers.h"
#include "vm/concurrency/suspension.h"
#include "vm/concurrency/thread_life.h"
#include "vm/library/agent_names.h"
#include "vm/library/continuation_names.h"
#include "vm/library/thread_names.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime::jvmti {
namespace {

// Nothing unless the thread is that one, or is running its frames.
std::optional<ThreadView> viewOn(Thread& thread, Handle javaThread) {
  if (thread.javaThread == javaThread.get()) return ThreadView::ofPlatformThread(thread);
  return thread.currentThread == javaThread.get() ? ThreadView::ofMounted(thread) : std::nullopt;
}

Thread* carrierOf(Object* virtualThread) {
  Object* carrier = library::agents::carrierThread.get(virtualThread);
  return carrier == nullptr ? nullptr : threadOf(carrier);
}

ThreadStatus statusOf(Object* javaThread) {
  if (!isVirtual(javaThread)) {
    const Thread* thread = threadOf(javaThread);
    const bool carries = thread != nullptr && thread->currentThread != javaThread;
    return carries ? ThreadStatus::kWaiting
                   : static_cast<ThreadStatus>(library::threadStatus.get(javaThread));
  }
  const Thread* carrier = carrierOf(javaThread);
  return carrier != nullptr ? carrier->activity.status : library::statusWhileUnmounted(javaThread);
}

bool isAlive(ThreadStatus status) {
  return (static_cast<jint>(status) & JVMTI_THREAD_STATE_ALIVE) != 0;
}

}  // namespace

ThreadRecord* AgentThreads::find(const Env& env, Object* javaThread) {
  mutex.assertHeld();
  const auto thread = byId.find(library::threadId.get(javaThread));
  if (thread == byId.end()) return nullptr;
  const auto record = thread->second.records.find(&env);
  return record == thread->second.records.end() ? nullptr : &record->second;
}

AgentThread& AgentThreads::of(Object* javaThread) {
  mutex.assertHeld();
  return byId[library::threadId.get(javaThread)];
}

bool AgentThreads::isVirtualSuspended(Object* virtualThread) {
  mutex.assertHeld();
  const auto thread = byId.find(library::threadId.get(virtualThread));
  return thread == byId.end() ? areVirtualSuspended
                              : thread->second.isSuspended.value_or(areVirtualSuspended);
}

AgentThreads& agentThreads() {
  static auto& all = *new AgentThreads;
  return all;
}

Handle threadOrCurrent(Thread& caller, Handle thread) {
  const Handle named = thread.place() == nullptr ? Handle(&caller.currentThread) : thread;
  require(library::javaThread.isInstance(named.get()), JVMTI_ERROR_INVALID_THREAD);
  return named;
}

Handle liveThread(Thread& caller, Handle thread) {
  const Handle named = threadOrCurrent(caller, thread);
  require(isAlive(statusOf(named.get())), JVMTI_ERROR_THREAD_NOT_ALIVE);
  return named;
}

bool isVirtual(Object* javaThread) {
  return library::hasContinuations() && library::mountableThread.isInstance(javaThread);
}

bool isSuspended(Object* javaThread) {
  if (isVirtual(javaThread)) {
    const std::scoped_lock lock(agentThreads().mutex);
    return agentThreads().isVirtualSuspended(javaThread);
  }
  const Thread* thread = threadOf(javaThread);
  return thread != nullptr && thread->isSuspended;
}

jint stateOf(Object* javaThread) {
  const ThreadStatus status = statusOf(javaThread);
  auto state = static_cast<jint>(status);
  if (!isAlive(status)) return state;
  if (isSuspended(javaThread)) state |= JVMTI_THREAD_STATE_SUSPENDED;
  if (library::threadInterrupted.get(javaThread)) state |= JVMTI_THREAD_STATE_INTERRUPTED;
  const Thread* thread = isVirtual(javaThread) ? carrierOf(javaThread) : threadOf(javaThread);
  if (thread != nullptr && status == ThreadStatus::kRunnable && thread->isInNativeCode())
    state |= JVMTI_THREAD_STATE_IN_NATIVE;
  return state;
}

std::optional<ThreadView> viewInStoppedWorld(Handle javaThread) {
  Object* object = javaThread.get();
  if (!isAlive(statusOf(object))) return std::nullopt;
  Thread* thread = isVirtual(object) ? carrierOf(object) : threadOf(object);
  const std::optional<ThreadView> view =
      thread == nullptr ? std::nullopt : viewOn(*thread, javaThread);
  return view || !isVirtual(object) ? view : ThreadView::ofUnmounted(object);
}

void inspect(Thread& caller, Handle javaThread, FunctionRef<void(const ThreadView&)> look) {
  std::optional<ThreadView> view = viewOn(caller, javaThread);
  if (view) {
    look(*view);
  } else if (isVirtual(javaThread.get())) {
    const StoppedWorld world(caller);  // any thread could mount it
    view = viewInStoppedWorld(javaThread);
    if (!view) throw Failure{JVMTI_ERROR_THREAD_NOT_ALIVE};
    look(*view);
  } else {
    const Handshake handshake(caller,
                              [&](const Thread& thread) { return runs(thread, javaThread); });
    if (!handshake.threads().empty()) view = viewOn(*handshake.threads()[0], javaThread);
    if (!view) throw Failure{JVMTI_ERROR_THREAD_NOT_ALIVE};
    look(*view);
  }
}

void hold(Thread& caller, Handle javaThread, FunctionRef<void(Thread*, const ThreadView&)> use) {
  {
    const HeldThread held(caller, [&](const Thread& thread) { return runs(thread, javaThread); });
    if (const auto view = held.get() == nullptr ? std::nullopt : viewOn(*held.get(), javaThread)) {
      use(held.get(), *view);
      return;
    }
  }
  inspect(caller, javaThread, [&](const ThreadView& view) {
    require(view.systemThread() == nullptr, JVMTI_ERROR_THREAD_NOT_SUSPENDED);
    use(nullptr, view);
  });
}

}  // namespace breve::runtime::jvmti
