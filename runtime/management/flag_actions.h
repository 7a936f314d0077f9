// What HotSpot's flags ask the VM to do, beyond the settings that its parts read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/options/flag_values.h"

namespace breve {
class Thread;
}

namespace breve::runtime {

// Prints the listings of flags, and starts what watches the run. Called once the heap exists.
void startFlagActions();

// The values that -XX:+PrintFlagsFinal and the diagnostic bean show.
std::vector<FlagValue> currentFlagValues();

// Whether setFlag takes the flag. Those are the ones for heap dumps.
bool isWritableFlag(std::string_view name);

// Returns why not, or nothing.
std::string setFlag(std::string_view name, std::string_view value);

// Dumps the heap and runs the commands for the first OutOfMemoryError, then ends the process if a
// flag asks for that. A safepoint.
void actOnOutOfMemory(Thread& thread, std::string_view message);

}  // namespace breve::runtime
