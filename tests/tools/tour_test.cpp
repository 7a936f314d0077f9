// Runs each command in docs/dispatch.md, and checks that it prints what the page says.
#include <regex>

#include "tests/tools/tools.h"

namespace breve::test {
namespace {

struct Step {
  std::string command;
  std::string output;
};

std::vector<Step> stepsIn(const std::string& page) {
  std::vector<Step> steps;
  bool isInConsole = false;
  for (const std::string& line : splitLines(page)) {
    if (line.starts_with("```")) {
      isInConsole = line == "```console";
    } else if (isInConsole && line.starts_with("$ ")) {
      steps.push_back({line.substr(2), {}});
    } else if (isInConsole) {
      steps.back().output += line + '\n';
    }
  }
  return steps;
}

std::string withoutTimes(const std::string& text) {
  static const std::regex kTime(" *at [0-9.]+ m?s");
  return std::regex_replace(text, kTime, " at TIME");
}

class Tour : public ToolTest {};

TEST_F(Tour, PrintsWhatItSays) {
  const std::vector<Step> steps = stepsIn(readFile(BREVE_TEST_SOURCE "/docs/dispatch.md"));
  ASSERT_GE(steps.size(), 5);
  const std::string classPath = "CLASSPATH=" BREVE_TEST_BUILD "/examples/classes";
  for (const Step& step : steps) {
    const Outcome outcome = runInProject({"env", classPath, "sh", "-c", step.command});
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_EQ(withoutTimes(outcome.output), withoutTimes(step.output)) << step.command;
  }
}

}  // namespace
}  // namespace breve::test
