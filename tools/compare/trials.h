// Runs a program under each configuration in turn, and checks that all runs agree.
//
// A first round is profiled and not timed. It also brings the files into the system's cache.
#pragma once

#include "tools/cli/options.h"

namespace breve::tools {

// Throws std::runtime_error if the first run cannot start, crashes or ends with an exception. Stops
// after a round with a disagreement.
report::Comparison runTrials(const CompareOptions& options);

}  // namespace breve::tools
