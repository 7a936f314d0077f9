// A thread inherits its blocked signals from whoever made it, and a child process from the thread.
// The kernel ends a process whose thread faults while the fault's signal is blocked, and compiled
// code's null checks are faults.
#pragma once

#include <csignal>

namespace breve {

class SignalMask {
 public:
  // Both are called by the thread itself. The signals are those that the VM handles, as on HotSpot.
  void unblockVmSignals();
  void restore() const;

 private:
  sigset_t former_{};
};

}  // namespace breve
