// The threads that agents name, which are java.lang.Threads: platform or virtual, mounted or not.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/jvmti/environment.h"
#include "runtime/management/thread_view.h"
#include "vm/base/mutex.h"
#include "vm/threads/thread.h"

namespace breve::runtime::jvmti {

// A frame of whose end an agent is to hear.
struct FramePop {
  size_t height;  // itself and the older frames
  Method* method;
};

// What one agent keeps for one thread.
struct ThreadRecord {
  const void* storage = nullptr;
  EventSet events = 0;
  std::vector<FramePop> framePops;
};

struct AgentThread {
  std::map<const Env*, ThreadRecord> records;
  std::optional<bool> isSuspended;  // of a virtual thread, if it was named in particular
};

struct AgentThreads {
  // Null if no agent keeps anything for the thread.
  ThreadRecord* find(const Env& env, Object* javaThread);
  AgentThread& of(Object* javaThread);
  bool isVirtualSuspended(Object* virtualThread);

  Mutex<LockRank::kAgentThreads> mutex;  // held for each use
  std::unordered_map<int64_t, AgentThread> byId;
  bool areVirtualSuspended = false;
};

AgentThreads& agentThreads();

// `thread`, or the current one for null. Throws unless it is a thread.
Handle threadOrCurrent(Thread& caller, Handle thread);

// The same, and it must be alive.
Handle liveThread(Thread& caller, Handle thread);

bool isVirtual(Object* javaThread);
bool isSuspended(Object* javaThread);

// What GetThreadState says.
jint stateOf(Object* javaThread);

// Whether the OS thread, which may be running, is that one or carries it.
inline bool runs(const Thread& thread, Handle javaThread) {
  return thread.javaThread == javaThread.get() || thread.currentThread == javaThread.get();
}

// Nothing if the thread is not alive.
std::optional<ThreadView> viewInStoppedWorld(Handle javaThread);

// Shows a live thread, which is stopped meanwhile unless it is the caller. `look` reaches no
// safepoint.
void inspect(Thread& caller, Handle javaThread, FunctionRef<void(const ThreadView&)> look);

// The same, but `use` may reach safepoints if it is given an OS thread. An unmounted thread has
// none.
void hold(Thread& caller, Handle javaThread, FunctionRef<void(Thread*, const ThreadView&)> use);

}  // namespace breve::runtime::jvmti
