// The command lines of breve-compare and breve-inspect: their own options, "--", and what `java`
// would get. Each parser ends the process after --help, or with status 2 after a mistake.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "tools/cli/files.h"
#include "tools/cli/process.h"
#include "tools/cli/terminal.h"

namespace breve::tools {

struct ToolOptions {
  Words javaArguments;
  std::filesystem::path load;
  std::filesystem::path input;  // only breve-compare takes one
  std::filesystem::path json;
  std::filesystem::path html;
  Colour colour = Colour::kOnTerminal;
  size_t top = 15;

  bool saves() const { return !json.empty() || !html.empty(); }
};

struct CompareOptions : ToolOptions {
  size_t runs = 5;
  bool hotspot = false;
  bool ignoresOutput = false;
};

struct InspectOptions : ToolOptions {
  std::string methods;
  std::string classes;
  std::string tier;
  std::string syntax = "intel";
  std::string sourcePath;
  std::set<std::string> parts;  // of a class; empty for all
  std::optional<uint32_t> listings;
  bool sites = false;
  bool force = false;
  bool allVersions = false;
};

CompareOptions parseCompareOptions(std::span<char* const> commandLine);
InspectOptions parseInspectOptions(std::span<char* const> commandLine);

}  // namespace breve::tools
