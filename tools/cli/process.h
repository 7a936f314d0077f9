// Runs a program to its end, and measures it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/report/format/report.h"

namespace breve::tools {

using Words = std::vector<std::string>;

inline Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

// An empty path leaves the stream as the tool's own.
struct Streams {
  std::filesystem::path input;
  std::filesystem::path output;
  std::filesystem::path errors;
};

struct Ending {
  int status;           // as a shell has it: 128 + N after signal N
  bool wasInterrupted;  // the tool was asked to stop meanwhile, and so was the program
  runtime::report::Measurement measurement;
};

Ending runProcess(const Words& words, const Streams& streams = {});

// The `breve` that was built or installed with this tool.
std::filesystem::path breveLauncher();

}  // namespace breve::tools
