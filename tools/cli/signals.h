// Scopes in which a signal must not end the tool.
#pragma once

#include <csignal>

namespace breve::tools {

// While a HeldSignals exists, a signal to stop waits for runProcess, which hands it to the program.
// So the tool lives on to remove its files.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { release(); }

  const sigset_t& signals() const { return held_; }
  // Restores the earlier signal mask. A forked child calls it too.
  void release() const;

 private:
  sigset_t held_{};
  sigset_t earlierMask_{};
};

// While it exists, writing to a closed pipe or past `ulimit -f` is an error like any other.
class IgnoredWriteSignals {
 public:
  IgnoredWriteSignals() = default;
  IgnoredWriteSignals(const IgnoredWriteSignals&) = delete;
  IgnoredWriteSignals& operator=(const IgnoredWriteSignals&) = delete;
  ~IgnoredWriteSignals() {
    std::signal(SIGPIPE, onClosedPipe_);
    std::signal(SIGXFSZ, onLargeFile_);
  }

 private:
  sighandler_t onClosedPipe_ = std::signal(SIGPIPE, SIG_IGN);
  sighandler_t onLargeFile_ = std::signal(SIGXFSZ, SIG_IGN);
};

}  // namespace breve::tools
