// The JDK's libjli, which is all of the `java` command but its main function. The JDK ships no
// header for it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/installation/jdk.h"
#include "runtime/installation/jdk_tools.h"

namespace breve::tools {

class LauncherLibrary {
 public:
  // `tool` is null for `java` itself. Throws InstallationError.
  LauncherLibrary(const runtime::Jdk& jdk, const runtime::JdkTool* tool);

  // Adds JDK_JAVA_OPTIONS and reads @argfiles. The first word is the program's name.
  std::vector<std::string> expand(std::span<char* const> commandLine) const;

  // Runs the program to its end, and returns the exit status.
  int launch(std::vector<std::string> words) const;

 private:
  template <typename Function>
  Function* find(const char* name) const;

  void* library_;
  std::string version_;
  const runtime::JdkTool* tool_;
};

}  // namespace breve::tools
