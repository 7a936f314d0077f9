// Runs a program to its end, and measures it.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "runtime/report/format/report.h"
#include "tools/cli/signals.h"

namespace breve::tools {

using Words = std::vector<std::string>;

inline Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

// A program that is told to stop, and has not ended after this long, is killed.
inline constexpr std::chrono::seconds kTimeToStop{5};

struct Launch {
  Words words;
  // An empty path leaves the stream as the tool's own.
  std::filesystem::path input;
  std::filesystem::path output;
  std::filesystem::path errors;
  bool printsToErrors = false;  // its standard output goes where its standard error does
  // The program runs as it would without the tool: it handles Ctrl-C itself, and unless it is told
  // to stop, the processes that it leaves behind live on.
  bool isLeftAlone = false;
};

struct Ending {
  int status = 0;               // as a shell has it: 128 + N after signal N
  int signal = 0;               // that ended it
  bool wasInterrupted = false;  // the tool was asked to stop meanwhile, and so was the program
  bool refusedToStop = false;   // and so it was killed
  runtime::report::Measurement measurement;

  // Such as "crashed with SIGABRT" or "ended with status 3".
  std::string description() const;
  // `run` is the VM's report, or null if it left none.
  bool isFailureToStart(const runtime::report::Run* run) const;
};

// Neither the program nor its descendants outlive the tool, even if that is killed.
Ending runProcess(const Launch& launch, const HeldSignals& held);

// The `breve` that was built or installed with this tool.
std::filesystem::path breveLauncher();

}  // namespace breve::tools
