// A description of every thread, for people: its state, its frames and its monitors. Then the
// deadlocks.
#pragma once

#include <string>

namespace breve {
class Thread;
}

namespace breve::runtime {

// Stops the world, and allocates nothing in the heap.
std::string threadDump(Thread& thread, bool listsSynchronizers = false);

}  // namespace breve::runtime
