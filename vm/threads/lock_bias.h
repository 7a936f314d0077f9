// Monitors that only one thread uses, entered and left with no atomic instruction.
//
// Each thread has a bias: a number, in the form of a status word. Optimized code may put it in an
// object that has no identity hash. From then on that thread enters the monitor just by naming it
// on its lock stack. Another thread that wants the object stops the first, which takes the monitors
// that it holds in the usual way and gets a new bias. So one stop frees all of its objects, since
// any thread may clear a bias that no thread has.
#pragma once

#include "vm/threads/thread.h"

namespace breve {

// A class whose instances have cost this many stops gets no more biases.
inline constexpr uint32_t kMostBiasRevocations = 8;

// For a thread that holds no monitor by a bias. It may get none, if very many threads have one.
void renewBias(ThreadState& thread);
void giveUpBias(ThreadState& thread);

// Takes in the usual way the monitors that the thread holds by its bias. It is the caller, or is
// stopped.
void lockBiasedMonitors(Thread& thread);

// False if the object has no bias, or that of a thread. Not a safepoint.
bool clearStaleBias(Object* object);
// Clears any bias, though another thread may set one again at once.
void revokeBias(Thread& thread, Handle object);

}  // namespace breve
