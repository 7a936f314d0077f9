// What a run wrote to its standard error, as far as it explains a failure.
#pragma once

#include <filesystem>

#include "tools/cli/process.h"

namespace breve::tools {

struct ProgramErrors {
  Words lines;  // of a long text, the part from the first exception or else the end
  bool hasUncaughtException = false;
};

ProgramErrors readProgramErrors(const std::filesystem::path& file);

}  // namespace breve::tools
