// The report that a dying process leaves.
#pragma once

#include <csignal>
#include <string>

#include "vm/execution/frames.h"
#include "vm/threads/thread.h"

namespace breve::runtime {

// Prints where the fault was, with the stacks of the thread, which may be null. Then runs the
// commands of -XX:OnError, and aborts.
[[noreturn]] void reportCrash(const siginfo_t& fault, const void* context, const Thread* thread);

// Aborts, with a report that gives `reason`.
[[noreturn]] void crashBecauseOf(const std::string& reason);

// Ends the process as a crash does, but with no report.
[[noreturn]] void abortWithoutReport();

// A line of a stack trace, made without the Java heap.
std::string frameLine(const Frame& frame);

}  // namespace breve::runtime
