// java.lang.Thread
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/natives/builtin.h"
#include "runtime/natives/java_threads.h"
#include "vm/classes/loader.h"
#include "vm/heap/heap.h"
#include "vm/library/stack_names.h"
#include "vm/library/stack_trace.h"
#include "vm/library/strings.h"
#include "vm/library/thread_names.h"
#include "vm/threads/monitor.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime {
namespace {

constexpr size_t kLongestNativeName = 15;  // Linux's limit

// Any number of roots, for the length of a scope.
class RootedList {
 public:
  explicit RootedList(Thread& thread) : roots_(thread.localReferences), first_(roots_.size()) {}
  RootedList(const RootedList&) = delete;
  RootedList& operator=(const RootedList&) = delete;
  ~RootedList() { roots_.resize(first_); }

  void add(Object* object) { roots_.push_back(object); }
  int32_t size() const { return static_cast<int32_t>(roots_.size() - first_); }
  Object* operator[](size_t index) const { return roots_[first_ + index]; }

 private:
  std::deque<Object*>& roots_;
  size_t first_;
};

void nameCallingThread(Object* name) {
  pthread_setname_np(pthread_self(), toModifiedUtf8(name).substr(0, kLongestNativeName).c_str());
}

void runJavaThread(Thread& thread) {
  nameCallingThread(library::threadName.get(thread.javaThread));
  guarded(thread, [&] { library::threadRun.callVirtual(thread, Handle(&thread.javaThread)); });
  finishJavaThread(thread);
}

void start(Thread& thread, Handle self) {
  if (Thread::of(self.get()) != nullptr) raise(thread, library::illegalThreadStateException);
  const int64_t stackSize = std::max<int64_t>(library::threadStackSize.get(self), 0);
  // A thread that was stopped before it started ends at once.
  const auto body = library::wasStoppedBeforeStart(self) ? finishJavaThread : runJavaThread;
  Thread::start(thread, self, static_cast<size_t>(stackSize), library::threadDaemon.get(self),
                body);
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
  if (nanoseconds == 0 && !thread.isInterrupted()) {
    yield(thread);
  } else {
    thread.sleep(std::chrono::nanoseconds(nanoseconds));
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
  if (Thread* target = Thread::of(self.get())) target->interrupt();
}

void stop(Thread& thread, Handle self, Handle exception) {
  if (!exception) throwNullPointer(thread);
  if (Thread* target = Thread::of(self.get())) {
    target->sendException(thread, exception);
  } else {
    library::threadStillborn.set(self, true);
  }
}

void suspendOrResume(Thread& thread, Handle /*self*/) {
  raise(thread, library::unsupportedOperationException,
        "Breve does not support Thread.suspend and Thread.resume");
}

void setNativeName(Thread& thread, Handle self, Handle name) {
  // The main thread's name is that of the process.
  if (self.get() == thread.javaThread && thread.systemId() != getpid())
    nameCallingThread(name.get());
}

Array* getThreads(Thread& thread) {
  RootedList alive(thread);
  StoppedWorld(thread).forEachThread([&](Thread& other) {
    // An attaching thread has no name until its constructor has begun.
    if (other.javaThread != nullptr && library::threadName.get(other.javaThread) != nullptr) {
      alive.add(other.javaThread);
    }
  });
  Array* threads = library::javaThread.newArray(thread, alive.size());
  for (int32_t i = 0; i < alive.size(); ++i) threads->put(i, alive[alive.size() - 1 - i]);
  return threads;
}

// The other thread is stopped. Its frames' classes are kept in `mirrors`, since it will run on.
std::vector<Frame> visibleFrames(const Thread& other, RootedList& mirrors) {
  std::vector<Frame> frames;
  forEachFrame(other, [&](const Frame& frame) {
    if (isHiddenFrame(*frame.method)) return true;
    frames.push_back(frame);
    mirrors.add(frame.method->holder->mirror);
    return frames.size() != settings.maxStackTraceDepth;
  });
  return frames;
}

Object* newStackTrace(Thread& thread, std::span<const Frame> frames) {
  const Rooted trace(thread,
                     library::traceElement.newArray(thread, static_cast<int32_t>(frames.size())));
  for (size_t i = 0; i < frames.size(); ++i) {
    const Rooted element(thread, library::traceElement.allocate(thread));
    describeFrame(thread, element, frames[i]);
    trace.array()->put(i, element.get());
  }
  return trace.get();
}

// A thread that is not alive gets null.
Object* dumpThreads(Thread& thread, Handle threads) {
  const int32_t count = threads.array()->length;
  std::vector<std::optional<std::vector<Frame>>> stacks(count);
  RootedList mirrors(thread);
  {
    const StoppedWorld world(thread);
    for (int32_t i = 0; i < count; ++i) {
      const Thread* other = Thread::of(threads.array()->at(i));
      if (other != nullptr) stacks[i] = visibleFrames(*other, mirrors);
    }
  }
  Class& traceType = arrayClassOf(thread, library::traceElement.load(thread));
  const Rooted traces(thread, newArray(thread, arrayClassOf(thread, traceType), count));
  for (int32_t i = 0; i < count; ++i) {
    if (const auto& frames = stacks[i]) {
      Object* trace = newStackTrace(thread, *frames);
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
                               builtin<suspendOrResume>("suspend0"),
                               builtin<suspendOrResume>("resume0"),
                               builtin<setNativeName>("setNativeName"),
                               builtin<getThreads>("getThreads"),
                               builtin<dumpThreads>("dumpThreads")}};

}  // namespace
}  // namespace breve::runtime
