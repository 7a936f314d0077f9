// What happens when the process gets a signal for a fault.
#pragma once

namespace breve::runtime {

// Compiled code's null checks, and accesses beyond the end of a mapped file, become exceptions. Any
// other fault goes to the handler that an embedding program had installed, or else prints a report
// and aborts.
void handleFaults();

}  // namespace breve::runtime
