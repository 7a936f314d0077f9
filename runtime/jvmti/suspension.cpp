// Suspending and resuming threads. A carrier and the virtual thread on it are suspended separately,
// and the one that is running decides.

#include "vm/concurrency/suspension.h"

#include <mutex>

#include "runtime/jvmti/agent_threads.h"
#include "runtime/jvmti/event_control.h"
#include "runtime/jvmti/function_table.h"
#include "vm/concurrency/thread_life.h"
#include "vm/library/thread_names.h"

namespace breve::runtime::jvmti {
namespace {

template <bool kSuspends>
void changeList(Call& call, jint count, const jthread& first, jvmtiError& firstResult) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const std::span named(&first, count);
  const std::span results(&firstResult, count);
  std::vector<Handle> changed;
  for (size_t i = 0; i < named.size(); ++i) {
    try {
      require(named[i] != nullptr, JVMTI_ERROR_INVALID_THREAD);
      const Handle thread = liveThread(call.thread, handleOf(named[i]));
      require(isSuspended(thread.get()) != kSuspends,
              kSuspends ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED);
      changed.push_back(thread);
      results[i] = JVMTI_ERROR_NONE;
      if (!isVirtual(thread.get())) continue;
      const std::scoped_lock lock(agentThreads().mutex);
      agentThreads().of(thread.get()).isSuspended = kSuspends;
    } catch (const Failure& failure) {
      results[i] = failure.error;
    }
  }
  const auto isChosen = [&](const Thread& thread) {
    return std::ranges::any_of(changed, [&](Handle each) { return runs(thread, each); });
  };
  changeSuspensions(call.thread, isChosen, [&](Thread& thread) {
    if (std::ranges::count(changed, thread.javaThread, &Handle::get) != 0)
      thread.isSuspended = kSuspends;
    adoptIdentity(thread);
  });
  call.thread.poll();
}

template <bool kSuspends>
void changeOne(Call& call, Handle named) {
  require(kSuspends || named.place() != nullptr, JVMTI_ERROR_INVALID_THREAD);
  const Rooted thread(call.thread, threadOrCurrent(call.thread, named).get());
  jvmtiError result = JVMTI_ERROR_NONE;
  changeList<kSuspends>(call, 1, referenceOf(thread), result);
  require(result == JVMTI_ERROR_NONE, result);
}

template <bool kSuspends>
void changeAllVirtual(Call& call, jint count, const jthread* first) {
  require(call.env.can(Can::kUseVirtualThreads), JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(count == 0 || first != nullptr, JVMTI_ERROR_NULL_POINTER);
  std::vector<std::pair<Object*, bool>> exceptions;
  for (const jthread each : std::span(first, count)) {
    require(isVirtual(objectOf(each)), JVMTI_ERROR_INVALID_THREAD);
    exceptions.emplace_back(objectOf(each), isSuspended(objectOf(each)));
  }
  {
    AgentThreads& all = agentThreads();
    const std::scoped_lock lock(all.mutex);
    for (auto& [id, thread] : all.byId) thread.isSuspended.reset();
    all.areVirtualSuspended = kSuspends;
    for (const auto [thread, wasSuspended] : exceptions) all.of(thread).isSuspended = wasSuspended;
  }
  changeSuspensions(
      call.thread, [](const Thread& thread) { return thread.currentThread != thread.javaThread; },
      [](Thread& thread) { adoptIdentity(thread); });
  call.thread.poll();
}

}  // namespace

void addSuspensionFunctions(FunctionTable& table) {
  expose<changeOne<true>, kLive, Can::kSuspend>(table.SuspendThread);
  expose<changeOne<false>, kLive, Can::kSuspend>(table.ResumeThread);
  expose<changeList<true>, kLive, Can::kSuspend>(table.SuspendThreadList);
  expose<changeList<false>, kLive, Can::kSuspend>(table.ResumeThreadList);
  exposeLater<changeAllVirtual<true>, Can::kSuspend, jint, const jthread*>(table.reserved118);
  exposeLater<changeAllVirtual<false>, Can::kSuspend, jint, const jthread*>(table.reserved119);
}

}  // namespace breve::runtime::jvmti
