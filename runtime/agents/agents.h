// Java agents (java.lang.instrument): starting them, and letting them rewrite classes as they load.
// The VM stands in for the JDK's libinstrument, which would need JVMTI. A class that is already
// loaded is never modifiable.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "vm/classfile/class_file.h"
#include "vm/model/handle.h"

namespace breve {
class Loader;
class Thread;
}  // namespace breve

namespace breve::runtime {

// Runs the premain of each -javaagent, and then the JMX server if one was asked for. The library
// has started. Ends the process if one fails.
void startAgents(Thread& thread);

// Nothing if no transformer changed the class.
std::optional<std::vector<uint8_t>> runTransformers(Thread& thread, Loader& loader,
                                                    std::string_view name, Bytes bytes,
                                                    Handle protectionDomain);

}  // namespace breve::runtime
