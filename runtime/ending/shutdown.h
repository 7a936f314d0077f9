// The end of the VM.
#pragma once

#include <cstdint>

namespace breve {
class Thread;
}

namespace breve::runtime {

// Waits for the other threads that are not daemons, runs the shutdown hooks, and stops the daemons
// for good. Nothing is torn down: the process is usually about to end.
void shutDown(Thread& thread);

// Has both ways of ending call `step` while Java code can still run. Only during the boot.
void beforeEnding(void (*step)(Thread&));

// Ends the process at once.
[[noreturn]] void halt(Thread& thread, int32_t status);

}  // namespace breve::runtime
