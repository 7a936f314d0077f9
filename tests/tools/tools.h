// Running breve-compare, breve-inspect and a browser from a test.
#pragma once

#include <gmock/gmock.h>

#include "tests/harness/machines.h"

namespace breve::test {

class ToolTest : public testing::Test {
 protected:
  // With the tools and the JDK on the PATH, in the project's root.
  static Outcome runInProject(const Words& words);
  // The same for a script with its arguments, in `folder`.
  Outcome shell(const std::string& script, const Words& arguments = {}) const;
  static Outcome inspect(const Words& arguments) {
    return runInProject(Words{"breve-inspect"} + arguments);
  }
  static Outcome compare(const Words& arguments) {
    return runInProject(Words{"breve-compare"} + arguments);
  }

  // The end of a command line that runs a class of tests/tools/programs, or of examples.
  static Words program(const Words& words) {
    return Words{"--", "-cp", classesOf("tools")} + words;
  }
  static Words example(const std::string& name);
  static std::string fixture(const std::string& name);

  static void expectOutput(const Outcome& outcome, const Words& patterns);
  static void expectFailure(const Outcome& outcome, int status, const Words& messages);

  ScratchFolder folder;
};

}  // namespace breve::test
