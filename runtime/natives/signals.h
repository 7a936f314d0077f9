// Operating-system signals, delivered to jdk.internal.misc.Signal on a thread of their own.
#pragma once

namespace breve {
class Thread;
}

namespace breve::runtime {

// Starts the "Signal Dispatcher" thread, and has SIGQUIT print a thread dump. Signals that came
// earlier are delivered then. System.initPhase1 has run.
void startSignalDispatcher(Thread& thread);

}  // namespace breve::runtime
