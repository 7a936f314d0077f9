// The phases of the VM, as agents see them. Without an agent each call only notes the phase.
#pragma once

#include "runtime/jvmti/environment.h"
#include "vm/threads/thread.h"

namespace breve::runtime::jvmti {

// Agent_OnLoad has returned for all.
void beginPrimordialPhase();
// java.base has started, and then the other modules.
void beginEarlyStart(Thread& thread);
void beginStart(Thread& thread);
void beginLivePhase(Thread& thread);
void endLivePhase(Thread& thread);

// Whether the agent has been sent VMStart, or came later, and has not been sent VMDeath.
bool hasStartedFor(const Env& env);

// For SIGQUIT and jcmd.
void requestDataDump(Thread& thread);

}  // namespace breve::runtime::jvmti
