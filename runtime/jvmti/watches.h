// Breakpoints, watched fields and frame pops, and the methods that the VM must watch for their
// sake. Each function that takes a Thread is a safepoint.
#pragma once

#include "runtime/jvmti/environment.h"
#include "vm/model/class.h"
#include "vm/threads/thread.h"

namespace breve::runtime::jvmti {

bool hasBreakpoint(const Env& env, const Method& code, jlocation location);
bool watchesField(const Env& env, const Field& field, bool isWritten);

// For the newest frame of `owner`, which is ending. `owner` is the caller or is held. Returns
// whether the agent has asked to hear of it.
bool takeFramePop(Thread& thread, const Env& env, const Thread& owner);

// For a class that has just been prepared.
void watchFieldsIn(Thread& thread, Class& type);

// For a class that has just been redefined.
void clearBreakpointsIn(Thread& thread, Class& type);

void forgetWatches(Thread& thread, const Env& env);

}  // namespace breve::runtime::jvmti
