// -Xlog: one line of text for each event, beginning "[uptime][topic] ".
#pragma once

#include "runtime/options/options.h"

namespace breve::runtime {

// Refuses to start if the output cannot be opened.
void startLog(const LogRequest& request);

}  // namespace breve::runtime
