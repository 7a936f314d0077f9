// The system properties that come from the VM. The library adds those of the platform.
#pragma once

#include <map>
#include <string>

namespace breve::runtime {

// The VM's own properties, overridden by those of the command line.
std::map<std::string, std::string, std::less<>> systemProperties();

// Only before the VM has a thread.
void setPropertyForAgent(std::string name, std::string value);

}  // namespace breve::runtime
