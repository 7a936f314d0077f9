// What the main functions of the tools have in common.
#pragma once

#include <cstdio>
#include <exception>
#include <span>

#include "jit/listing/printable.h"

namespace breve::tools {

inline int runTool(const char* name, int (*body)(std::span<char* const>), int argc, char** argv) {
  try {
    const int status = body({argv, static_cast<size_t>(argc)});
    if (std::fflush(stdout) == 0) return status;
    std::perror(name);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "%s: %s\n", name, jit::printable(error.what()).c_str());
  }
  return 1;
}

}  // namespace breve::tools
