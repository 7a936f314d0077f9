// The beginning and the end of a java.lang.Thread, for threads that Thread.start did not make.
#pragma once

#include <functional>
#include <string_view>

#include "vm/model/handle.h"

namespace breve {
class Thread;
}

namespace breve::runtime {

// Makes the "system" and "main" ThreadGroups and the Thread "main", and binds the caller to it.
// String, System and Class are initialized.
void createMainThread(Thread& thread);

// Gives a thread that has just attached its java.lang.Thread. An empty name gives "Thread-N", and a
// null group the main one. If this throws, the caller must call endThread.
void createAttachedThread(Thread& thread, std::string_view name, Handle group, bool daemon);

Object* systemThreadGroup();

// Starts a daemon thread of the VM's own in the system group. `body` may throw.
void startSystemThread(Thread& thread, std::string_view name, std::function<void(Thread&)> body);

// Hands the pending exception, if there is one, to its handler, and then runs Thread.exit. Never
// throws. The caller calls endThread next.
void finishJavaThread(Thread& thread);

}  // namespace breve::runtime
