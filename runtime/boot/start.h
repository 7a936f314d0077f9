// The start of the VM.
#pragma once

namespace breve {
class Thread;
}

namespace breve::runtime {

// Brings the VM up on the calling thread, which becomes "main" and is running on return. The
// configuration is set. Ends the process if the class library cannot start.
Thread& boot();

}  // namespace breve::runtime
