// What breve-compare prints.
#pragma once

#include "tools/cli/files.h"
#include "tools/cli/terminal.h"

namespace breve::tools {

void showComparison(Terminal& terminal, const report::Comparison& comparison, size_t mostMethods);

}  // namespace breve::tools
