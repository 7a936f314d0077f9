// The options that name a file of further options.
#pragma once

#include "runtime/options/options.h"

namespace breve::runtime {

// Replaces each -XX:VMOptionsFile by its file's words. The flags in the file of the last -XX:Flags
// go before all others, which therefore override them. Throws OptionError.
std::vector<std::string> expandOptionFiles(std::span<const std::string> words);

// Puts the commands in the file of -XX:CompileCommandFile before those of the command line.
void readCompileCommandFile(Options& options);

}  // namespace breve::runtime
