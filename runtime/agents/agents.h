// Loading and starting agents. A Java agent is the JDK's libinstrument, with the jar as its
// options.
#pragma once

#include <string>

#include "runtime/options/options.h"

namespace breve {
class Thread;
}

namespace breve::runtime {

// Calls Agent_OnLoad of each agent of the command line, before the VM has a thread. Refuses to
// start if one fails.
void loadAgents();

// Begins the live phase, in which Java agents run their premain. Then starts the JMX server, if one
// was asked for. Ends the process if one fails.
void startAgents(Thread& thread);

struct AttachedAgent {
  int status = 0;       // what Agent_OnAttach returned
  std::string failure;  // if it was not called
};

AttachedAgent attachAgent(Thread& thread, const AgentRequest& request);

}  // namespace breve::runtime
