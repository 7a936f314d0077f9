// The results of calls to the system that fail only if the process is beyond help.
#pragma once

#include <string_view>

namespace breve {

// Ends the process, naming the call and the reason, unless `result` is zero. Accepts both of
// POSIX's conventions: -1 with errno, and an error number.
void mustSucceed(long result, std::string_view call);

}  // namespace breve
