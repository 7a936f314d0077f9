// The end of Java code in the process. Exit handlers and destructors of native libraries run next,
// and free what a call into their library would use.
#pragma once

namespace breve {
class Thread;
}

namespace breve::runtime {

// Stops the other threads for good, and gives calls into the program's native code a moment to
// finish. The caller can still use JNI.
void stopOtherThreads(Thread& thread);

}  // namespace breve::runtime
