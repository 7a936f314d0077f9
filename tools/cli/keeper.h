// The keeper is a process between the tool and the program. It starts the program, measures it and
// adopts its orphans. It is a process of its own so that it can still end them all when the tool
// has been killed.
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include "tools/cli/process.h"

namespace breve::tools {

class Keeper {
 public:
  // The outcome, in memory that the tool, the keeper and the program share.
  struct Result {
    int startError;  // an errno, or zero
    bool isComplete;
    int waitStatus;
    rusage usage;
    std::chrono::microseconds wallTime;
  };

  Keeper(const Launch& launch, const HeldSignals& held);
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;
  ~Keeper();

  // After any signal but SIGQUIT, what the program leaves behind is killed.
  void signalProgram(int number) const;
  // Does not wait.
  bool hasEnded() const;
  const Result& result() const { return *result_; }

 private:
  Result* result_;
  pid_t process_;
};

}  // namespace breve::tools
