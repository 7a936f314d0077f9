// `breve --cache-info` and `breve --cache-clear`. Each returns the exit status.
#pragma once

namespace breve::tools {

int describeCache();
int clearCache();

}  // namespace breve::tools
