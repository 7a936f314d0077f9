// The commands of -XX:OnError and -XX:OnOutOfMemoryError.
#pragma once

#include <span>
#include <string>

namespace breve::runtime {

// Runs each in turn and waits for it. Uses little of the C library, which may be damaged.
void runShellCommands(std::span<const std::string> commands);

}  // namespace breve::runtime
