// Sleeping and parking, and how another thread ends them.
#pragma once

#include <chrono>

#include "vm/threads/thread.h"

namespace breve {

// Throws InterruptedException.
void sleepFor(Thread& thread, std::chrono::nanoseconds duration);
void park(Thread& thread, Timeout timeout);
void unpark(Thread& thread);
// Wakes the thread from sleep, wait or park. The library has set the `interrupted` field.
void interrupt(Thread& thread);

// Has the thread throw `exception` at its next stack check (Thread.stop).
void sendException(Thread& sender, Handle javaThread, Handle exception);
// Whether a sleep or wait must end, because of an interrupt or of sendException.
bool isInterrupted(const Thread& thread);
// Throws what was sent, or else InterruptedException, clearing the `interrupted` field.
void throwIfInterrupted(Thread& thread, const char* message = nullptr);

// Sets the status in the java.lang.Thread, and counts the change in Thread::activity.
void setStatus(Thread& thread, ThreadStatus status);

}  // namespace breve
