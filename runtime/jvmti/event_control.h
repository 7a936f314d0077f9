// Keeps what the VM announces, and which threads it traces, in step with what agents have enabled.
#pragma once

#include "runtime/jvmti/environment.h"
#include "vm/threads/thread.h"

namespace breve::runtime::jvmti {

// Held to change what agents have asked for, until the VM has followed.
inline constinit Mutex<LockRank::kAgentControl> controlMutex;

// After any change to events, callbacks, capabilities or the phase. `thread` is null before the VM
// has one, and then the caller is alone. Otherwise it is a safepoint.
void followAgents(Thread* thread);

// Sets the tracing and the suspension of an OS thread for the java.lang.Thread that it now runs. It
// is the caller, or is stopped.
void adoptIdentity(Thread& thread);

// For a thread that is ending.
void forgetThread(Thread& thread, Object* javaThread);

inline constinit std::atomic<EventSet> activeEvents = 0;  // of any agent

inline bool isActive(jvmtiEvent event) {
  return (activeEvents.load(std::memory_order_relaxed) & setOf(event)) != 0;
}

// Whether the agent is to hear of the event on this thread, which is the caller.
bool hears(const Env& env, jvmtiEvent event, const Thread& thread);

}  // namespace breve::runtime::jvmti
