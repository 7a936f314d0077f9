// Finds in a report what the user named. If there is no such thing, each throws a
// std::runtime_error that gives the nearest names.
#pragma once

#include <string>
#include <vector>

#include "tools/cli/files.h"

namespace breve::tools {

// The hottest come first.
std::vector<const report::Method*> selectMethods(const report::Run& run,
                                                 const std::string& pattern);
std::vector<const report::Class*> selectClasses(const report::Run& run, const std::string& pattern);

}  // namespace breve::tools
