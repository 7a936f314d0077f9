// Starts the compilers as the options ask.
#pragma once

#include "runtime/options/options.h"

namespace breve::runtime {

// Does nothing if only the interpreter is to run. Refuses to start for an unknown pass.
void startCompilers(const Options& options);

}  // namespace breve::runtime
