// A thread inherits its blocked signals from whoever made it, and a child process from the thread.
// The kernel ends a process whose thread faults while the fault's signal is blocked, and compiled
// code's null checks are faults.
#pragma once

#include <csignal>

namespace breve {

class SignalMask {
 public:
  // The thread itself calls both. Unblocks the signals that the VM handles, as HotSpot does.
  void unblockVmSignals();
  void restore() const;

 private:
  sigset_t former_{};
};

}  // namespace breve
