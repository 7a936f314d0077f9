// java.lang.Thread
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/binding/builtin.h"
#include "runtime/binding/java_threads.h"
#include "runtime/management/snapshot.h"
#include "vm/classes/loader.h"
#include "vm/concurrency/blocking.h"
#include "vm/concurrency/monitor.h"
#include "vm/concurrency/suspension.h"
#include "vm/concurrency/thread_life.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/heap.h"
#include "vm/library/stack_names.h"
#include "vm/library/thread_names.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

constexpr size_t kLongestNativeName = 15;  // Linux's limit

void nameCallingThread(Object* name) {
  pthread_setname_np(pthread_self(), toModifiedUtf8(name).substr(0, kLongestNativeName).c_str());
}

void runJavaThread(Thread& thread) {
  nameCallingThread(library::threadName.get(thread.javaThread));
  guarded(thread, [&] { library::threadRun.callVirtual(thread, Handle(&thread.javaThread)); });
  finishJavaThread(thread);
}

void start(Thread& thread, Handle self) {
  if (threadOf(self.get()) != nullptr) raise(thread, library::illegalThreadStateException);
  const int64_t stackSize = std::max<int64_t>(library::threadStackSize.get(self), 0);
  // A thread that was stopped before it started ends at once.
  const auto body = library::wasStoppedBeforeStart(self) ? finishJavaThread : runJavaThread;
  startThread(thread, self, static_cast<size_t>(stackSize), library::threadDaemon.get(self), body);
}

Object* currentThread(Thread& thread) { return thread.currentThread; }

// The library draws the ids of all threads after the first from a counter at this address.
int64_t nextThreadIdAddress(Thread& thread) {
  Array* counter = newPinnedArray(thread, primitiveArrayClass(BasicType::kLong), 1);
  newGlobalRoot(counter);
  int64_t& next = counter->elements<int64_t>()[0];
  next = library::threadId.get(thread.javaThread) + 1;
  return reinterpret_cast<int64_t>(&next);
}

void yield(Thread& thread) {
  const SafeRegion safe(thread);
  sched_yield();
}

void sleepNanoseconds(Thread& thread, int64_t nanoseconds) {
  if (nanoseconds == 0 && !isInterrupted(thread)) {
    yield(thread);
  } else {
    sleepFor(thread, std::chrono::nanoseconds(nanoseconds));
  }
}

void sleepMilliseconds(Thread& thread, int64_t milliseconds) {
  if (milliseconds < 0) {
    raise(thread, library::illegalArgumentException, "timeout value is negative");
  }
  sleepNanoseconds(thread, fromMilliseconds(milliseconds).count());
}

bool holdsLock(Thread& thread, Handle object) {
  if (!object) throwNullPointer(thread);
  return holdsMonitor(thread, object.get());
}

void interrupt(Thread& /*thread*/, Handle self) {
  if (Thread* target = threadOf(self.get())) interrupt(*target);
}

void stop(Thread& thread, Handle self, Handle exception) {
  if (!exception) throwNullPointer(thread);
  if (threadOf(self.get()) != nullptr) {
    sendException(thread, self, exception);
  } else {
    library::threadStillborn.set(self, true);
  }
}

template <bool kSuspended>
void setSuspended(Thread& thread, Handle self) {
  setSuspended(thread, self, kSuspended);
}

void setNativeName(Thread& thread, Handle self, Handle name) {
  // The main thread's name is that of the process.
  if (self.get() == thread.javaThread && thread.systemId() != getpid())
    nameCallingThread(name.get());
}

// A thread that is not alive gets null.
Object* dumpThreads(Thread& thread, Handle threads) {
  const int32_t count = threads.array()->length;
  std::vector<int64_t> ids(count);
  bool arePlatformThreads = true;
  for (int32_t i = 0; i < count; ++i) {
    ids[i] = library::threadId.get(threads.array()->at(i));
    arePlatformThreads &= threadOf(threads.array()->at(i)) != nullptr;
  }
  const Snapshot snapshot(
      thread, {.ids = ids, .depth = traceDepthLimit(), .stopsOnlyThose = arePlatformThreads});
  Class& traceType = arrayClassOf(thread, library::traceElement.load(thread));
  const Rooted traces(thread, newArray(thread, arrayClassOf(thread, traceType), count));
  for (int32_t i = 0; i < count; ++i) {
    if (const ThreadSnapshot* found = snapshot.find(ids[i])) {
      Object* trace = newStackTrace(thread, found->frames);
      traces.array()->put(i, trace);
    }
  }
  return traces.get();
}

// Null if the thread is not alive.
Object* getStackTrace(Thread& thread, Handle self) {
  const Rooted threads(thread, library::javaThread.newArray(thread, 1));
  threads.array()->put(0, self.get());
  return dumpThreads(thread, threads)->asArray()->at(0);
}

// As in HotSpot on Linux, priorities are not passed to the kernel.
const Builtins threadBuiltins{"java/lang/Thread",
                              {noOperation("registerNatives"),
                               noOperation("setPriority0"),
                               noOperation("clearInterruptEvent"),
                               builtin<start>("start0"),
                               builtin<currentThread>("currentThread"),
                               builtin<yield>("yield"),
                               builtin<yield>("yield0"),
                               builtin<sleepMilliseconds>("sleep"),
                               builtin<sleepNanoseconds>("sleep0"),
                               builtin<sleepNanoseconds>("sleepNanos0"),
                               builtin<nextThreadIdAddress>("getNextThreadIdOffset"),
                               builtin<getStackTrace>("getStackTrace0"),
                               builtin<holdsLock>("holdsLock"),
                               builtin<interrupt>("interrupt0"),
                               builtin<stop>("stop0"),
                               builtin<setSuspended<true>>("suspend0"),
                               builtin<setSuspended<false>>("resume0"),
                               builtin<setNativeName>("setNativeName"),
                               builtin<liveThreads>("getThreads"),
                               builtin<dumpThreads>("dumpThreads")}};

}  // namespace
}  // namespace breve::runtime
