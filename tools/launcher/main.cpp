// `breve`: the `java` command, with Breve as its VM. Started through a link named javac, jar and so
// on (see runtime/installation/home.h), it is that command.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "runtime/installation/home.h"
#include "runtime/options/options.h"
#include "tools/launcher/cache_commands.h"
#include "tools/launcher/launcher_library.h"

namespace breve::tools {
namespace {

namespace fs = std::filesystem;
using runtime::JdkTool;

constexpr auto kOptionsWithOperand = std::to_array<std::string_view>(
    {"-cp", "-classpath", "--class-path", "-m", "--module", "-p", "--module-path",
     "--upgrade-module-path", "--add-modules", "--limit-modules", "--add-exports", "--add-opens",
     "--add-reads", "--patch-module", "--enable-native-access", "-d", "--describe-module",
     "--source"});

const JdkTool* toolNamed(std::string_view name) {
  const auto* tool = std::ranges::find(runtime::kJdkTools, name, &JdkTool::name);
  return tool == runtime::kJdkTools.end() ? nullptr : tool;
}

// libjli takes the last of -server, -client, -XXaltjvm= and the like, up to the first word that is
// neither an option nor an option's operand. Returns that word's index, where an inserted choice
// wins.
size_t lastPlaceToChooseVm(std::span<const std::string> words) {
  size_t place = 1;
  while (place < words.size() && words[place].starts_with('-')) {
    const bool hasOperand =
        std::ranges::find(kOptionsWithOperand, words[place]) != kOptionsWithOperand.end();
    if (hasOperand && place + 1 == words.size()) break;
    place += hasOperand ? 2 : 1;
  }
  return place;
}

void printHelp() {
  constexpr auto kCommands = std::to_array<std::array<std::string_view, 2>>({
      {"--print-home", "print a JAVA_HOME whose commands run on Breve"},
      {"--cache-info", "print where the cache between runs is, and its size"},
      {"--cache-clear", "empty that cache"},
  });
  fmt::print("Breve's options:\n");
  for (const auto& [command, effect] : kCommands) fmt::print("    {:<34}{}\n", command, effect);
  fmt::print("{}\n", runtime::describeOptions());
}

int run(std::span<char* const> commandLine) {
  const auto breve = runtime::Installation::ofLauncher(fs::read_symlink("/proc/self/exe"));
  const JdkTool* tool = toolNamed(fs::path(commandLine[0]).filename().native());
  const std::string_view first = tool == nullptr && commandLine.size() > 1 ? commandLine[1] : "";
  if (first == "--cache-info") return describeCache();
  if (first == "--cache-clear") return clearCache();
  const runtime::Jdk jdk = runtime::findJdk();
  if (first == "--print-home") {
    fmt::print("{}\n", runtime::findHome(breve, jdk).native());
    return 0;
  }

  const LauncherLibrary library(jdk, tool);
  std::vector<std::string> words = library.expand(commandLine);
  const std::string choice = "-XXaltjvm=" + breve.library().parent_path().native();
  if (tool != nullptr) {
    words.push_back("-J" + choice);
  } else {
    words.insert(words.begin() + static_cast<ptrdiff_t>(lastPlaceToChooseVm(words)), choice);
  }
  const int status = library.launch(std::move(words));
  if (first == "--help") printHelp();
  return status;
}

}  // namespace
}  // namespace breve::tools

int main(int argc, char** argv) {
  try {
    return breve::tools::run({argv, static_cast<size_t>(argc)});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "Error: %s\n", error.what());
    return 1;
  }
}
