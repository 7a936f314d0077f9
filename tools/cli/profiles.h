// What both tools say of a run's samples.
#pragma once

#include <string>

#include "tools/cli/files.h"

namespace breve::tools {

// Such as "template 81.0%, collector 12.5%, interpreter 6.5%".
std::string describeShares(const report::Samples& samples);

// The CPU time for which that many of the run's samples stand.
uint64_t timeOf(uint64_t samples, const report::Run& run);

}  // namespace breve::tools
