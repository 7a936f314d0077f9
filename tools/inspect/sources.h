// Finds the Java source of the methods that a report shows in detail, and copies their lines in.
//
// It looks in the given folders and archives, in the JDK's src.zip, beside the class's jar or
// folder, and last below the working folder.
#pragma once

#include "tools/cli/options.h"

namespace breve::tools {

// Throws std::runtime_error if --source-path names what is not there.
void checkSourcePath(const InspectOptions& options);

void addSources(report::Run& run, const InspectOptions& options);

}  // namespace breve::tools
