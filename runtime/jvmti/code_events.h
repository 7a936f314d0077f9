// The events that come from the VM's stream (vm/base/events.h): of collections, freed objects and
// machine code. No agent can be called there, but for those of a collection, so a thread of their
// own posts them.
#pragma once

#include "runtime/jvmti/environment.h"
#include "vm/threads/thread.h"

namespace breve::runtime::jvmti {

// Subscribes, and starts that thread, once an agent needs either. `thread` is as for followAgents.
void followVmEvents(Thread* thread);

// To one agent, if it hears of them.
void postStubs(Thread& thread, Env& env);
void postPresentCode(Thread& thread, Env& env);

void postFreedObjects(Thread& thread);

}  // namespace breve::runtime::jvmti
