// -Xlog: one line of text for each event, after decorations such as "[0.012s][info][gc] ".
#pragma once

#include "runtime/options/options.h"
#include "vm/base/events.h"

namespace breve::runtime {

// As logs and reports spell them.
std::string_view nameOf(Tier tier);
std::string_view nameOf(CompileReason reason);

// Called once the heap exists. Refuses to start if the output cannot be opened.
void startLog(const LogRequest& request);

// For the management beans. A topic that no option asked for goes to standard error.
bool isLogged(LogTopic topic);
void setLogged(LogTopic topic, bool isOn);

}  // namespace breve::runtime
