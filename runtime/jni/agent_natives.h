// What agents add to the search for a native method's code.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "vm/model/class.h"

namespace breve::runtime {

// `library` is from dlopen, and stays loaded.
void addAgentLibrary(void* library);

std::vector<void*> agentLibraries();

// Null if no agent's library has the symbol.
void* findInAgentLibraries(const char* symbol);

// An agent wraps a native method by putting a prefix before its name. These replace the agent's
// earlier ones.
void setNativeMethodPrefixes(const void* agent, std::vector<std::string> prefixes);

// The method that took the name of this native one, or else the method itself.
const Method* wrapperOf(const Method& method);

// The native method that this one wraps, or null.
Method* wrappedBy(const Method& wrapper);

}  // namespace breve::runtime
