// What the main functions of the tools have in common.
#pragma once

#include <cstdio>
#include <span>
#include <stdexcept>

#include "jit/listing/printable.h"

namespace breve::tools {

// A failure after which the tool ends with the program's status, and not with 1.
struct ProgramFailure : std::runtime_error {
  ProgramFailure(const std::string& message, int exitStatus)
      : std::runtime_error(message), status(exitStatus) {}

  int status;
};

inline int runTool(const char* name, int (*body)(std::span<char* const>), int argc, char** argv) {
  try {
    const int status = body({argv, static_cast<size_t>(argc)});
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    std::perror(name);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "%s: %s\n", name, jit::printable(error.what()).c_str());
    if (const auto* failure = dynamic_cast<const ProgramFailure*>(&error)) return failure->status;
  }
  return 1;
}

}  // namespace breve::tools
