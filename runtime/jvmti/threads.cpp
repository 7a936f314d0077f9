// Threads and their groups.

#include <mutex>

#include "runtime/binding/java_threads.h"
#include "runtime/jvmti/agent_threads.h"
#include "runtime/jvmti/function_table.h"
#include "runtime/management/snapshot.h"
#include "vm/concurrency/blocking.h"
#include "vm/concurrency/thread_life.h"
#include "vm/library/agent_names.h"
#include "vm/library/exception_names.h"
#include "vm/library/thread_names.h"
#include "vm/library/volatile_field.h"
#include "vm/objects/strings.h"

namespace breve::runtime::jvmti {
namespace {

namespace names = library::agents;

void getCurrentThread(Call& call, jthread& result) {
  result = call.local(call.thread.currentThread);
}

void getThreadState(Call& call, Handle named, jint& result) {
  result = stateOf(threadOrCurrent(call.thread, named).get());
}

std::vector<jthread> liveThreadsIf(Call& call, FunctionRef<bool(Object*)> isWanted) {
  Array* all = liveThreads(call.thread);
  std::vector<jthread> wanted;
  for (int32_t i = 0; i < all->length; ++i) {
    if (isWanted(all->at(i))) wanted.push_back(call.local(all->at(i)));
  }
  return wanted;
}

void getAllThreads(Call& call, jint& count, jthread*& result) {
  giveAll(liveThreadsIf(call, [](Object* /*thread*/) { return true; }), count, result);
}

void getThreadInfo(Call& call, Handle named, jvmtiThreadInfo& info) {
  const Handle thread = threadOrCurrent(call.thread, named);
  const bool isOfPlatform = !isVirtual(thread.get());
  Object* group = isOfPlatform ? names::groupOfThread.get(thread.get())
                               : names::virtualThreadGroup.call<Object*>(call.thread);
  info = {.name = copyOf(toModifiedUtf8OrEmpty(library::threadName.get(thread))),
          .priority =
              isOfPlatform ? library::threadPriority.get(thread.get()) : JVMTI_THREAD_NORM_PRIORITY,
          .is_daemon = !isOfPlatform || library::threadDaemon.get(thread.get()),
          .thread_group = (stateOf(thread.get()) & JVMTI_THREAD_STATE_TERMINATED) != 0
                              ? nullptr
                              : call.local(group),
          .context_class_loader = call.local(names::contextClassLoader.get(thread))};
}

void interruptThread(Call& call, Handle named) {
  require(named.place() != nullptr, JVMTI_ERROR_INVALID_THREAD);
  const Handle javaThread = liveThread(call.thread, named);
  if (isVirtual(javaThread.get())) {
    names::interruptThread.callVirtual(call.thread, javaThread);
    return;
  }
  volatileField(library::threadInterrupted, javaThread.get()).store(true);
  if (Thread* thread = threadOf(javaThread.get())) interrupt(*thread);
}

void stopThread(Call& call, Handle named, Handle exception) {
  const Handle javaThread = liveThread(call.thread, named);
  require(library::throwable.isInstance(exception.get()), JVMTI_ERROR_INVALID_OBJECT);
  require(!isVirtual(javaThread.get()) || runs(call.thread, javaThread) ||
              isSuspended(javaThread.get()),
          JVMTI_ERROR_THREAD_NOT_SUSPENDED);
  hold(call.thread, javaThread, [&](Thread* thread, const ThreadView& /*view*/) {
    require(thread != nullptr, JVMTI_ERROR_OPAQUE_FRAME);
    thread->sentException = exception.get();
    interrupt(*thread);
    thread->stackLimit = ThreadState::kPollRequested;
  });
}

void runAgentThread(Call& call, Handle javaThread, jvmtiStartFunction start, const void* argument,
                    jint priority) {
  require(library::javaThread.isInstance(javaThread.get()), JVMTI_ERROR_INVALID_THREAD);
  require(!isVirtual(javaThread.get()), kUnsupportedOperation);
  require(stateOf(javaThread.get()) == 0, JVMTI_ERROR_INVALID_THREAD);
  require(start != nullptr, JVMTI_ERROR_NULL_POINTER);
  require(priority >= JVMTI_THREAD_MIN_PRIORITY && priority <= JVMTI_THREAD_MAX_PRIORITY,
          JVMTI_ERROR_INVALID_PRIORITY);
  library::threadPriority.set(javaThread, priority);
  library::threadDaemon.set(javaThread, true);
  startThread(call.thread, javaThread, 0, true, [env = &call.env, start, argument](Thread& thread) {
    {
      const NativeCall native(thread);
      const LibraryNativesRegion region(thread);
      start(env, native.environment(), const_cast<void*>(argument));
    }
    finishJavaThread(thread);
  });
}

void setStorage(Call& call, Handle named, const void* data) {
  const Handle thread = liveThread(call.thread, named);
  const std::scoped_lock lock(agentThreads().mutex);
  agentThreads().of(thread.get()).records[&call.env].storage = data;
}

void getStorage(Call& call, Handle named, void*& result) {
  const Handle thread = liveThread(call.thread, named);
  const std::scoped_lock lock(agentThreads().mutex);
  const ThreadRecord* record = agentThreads().find(call.env, thread.get());
  result = record == nullptr ? nullptr : const_cast<void*>(record->storage);
}

void getCpuTime(Call& call, Handle named, jlong& result) {
  const Handle javaThread = liveThread(call.thread, named);
  require(!isVirtual(javaThread.get()), kUnsupportedOperation);
  const Thread* thread = threadOf(javaThread.get());
  require(thread != nullptr, JVMTI_ERROR_THREAD_NOT_ALIVE);
  result = thread->cpuTime().count();
}

void getOwnCpuTime(Call& call, jlong& result) { getCpuTime(call, {}, result); }

void getTopGroups(Call& call, jint& count, jthreadGroup*& result) {
  giveAll(std::array{call.local(systemThreadGroup())}, count, result);
}

void getGroupInfo(Call& call, Handle group, jvmtiThreadGroupInfo& info) {
  require(library::threadGroup.isInstance(group.get()), JVMTI_ERROR_INVALID_THREAD_GROUP);
  info = {.parent = call.local(library::threadGroupParent.get(group)),
          .name = copyOf(toModifiedUtf8OrEmpty(names::groupName.get(group))),
          .max_priority = names::groupMaxPriority.get(group),
          .is_daemon = names::groupIsDaemon.get(group)};
}

void getGroupChildren(Call& call, Handle group, jint& threadCount, jthread*& threads,
                      jint& groupCount, jthreadGroup*& groups) {
  require(library::threadGroup.isInstance(group.get()), JVMTI_ERROR_INVALID_THREAD_GROUP);
  std::vector<jthreadGroup> children;
  Array* subgroups = names::subgroupsOf(call.thread, group);
  for (int32_t i = 0; subgroups != nullptr && i < subgroups->length; ++i) {
    if (subgroups->at(i) != nullptr) children.push_back(call.local(subgroups->at(i)));
  }
  giveAll(
      liveThreadsIf(
          call, [&](Object* thread) { return names::groupOfThread.get(thread) == group.get(); }),
      threadCount, threads);
  giveAll(children, groupCount, groups);
}

}  // namespace

void addThreadFunctions(FunctionTable& table) {
  expose<getCurrentThread, kStarted>(table.GetCurrentThread);
  expose<getThreadState>(table.GetThreadState);
  expose<getAllThreads>(table.GetAllThreads);
  expose<getThreadInfo, kStarted>(table.GetThreadInfo);
  expose<interruptThread, kLive, Can::kSignalThread>(table.InterruptThread);
  expose<stopThread, kLive, Can::kSignalThread>(table.StopThread);
  expose<runAgentThread>(table.RunAgentThread);
  expose<setStorage, kStarted>(table.SetThreadLocalStorage);
  expose<getStorage, kStarted>(table.GetThreadLocalStorage);
  expose<getCpuTime, kLive, Can::kGetCpuTime>(table.GetThreadCpuTime);
  expose<getOwnCpuTime, kStarted, Can::kGetOwnCpuTime>(table.GetCurrentThreadCpuTime);
  expose<getTopGroups>(table.GetTopThreadGroups);
  expose<getGroupInfo>(table.GetThreadGroupInfo);
  expose<getGroupChildren>(table.GetThreadGroupChildren);
}

}  // namespace breve::runtime::jvmti
