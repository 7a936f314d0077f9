// What happens when the process gets a signal for a fault, or for a write that failed.
#pragma once

namespace breve::runtime {

// Compiled code's null checks, and accesses beyond the end of a mapped file, become exceptions. Any
// other fault goes to the program's own handler, or else prints a report and aborts. That handler
// was installed before the VM's, or at any time under the JDK's libjsig.
void handleFaults();

}  // namespace breve::runtime
