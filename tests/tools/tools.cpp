#include "tests/tools/tools.h"

namespace breve::test {
namespace {

Outcome runIn(const std::filesystem::path& folder, const Words& words) {
  Command command = javaCommand(Machine::kBreve, {});
  command.words =
      Words{"env", "PATH=" BREVE_TEST_BUILD "/bin:" BREVE_TEST_JDK "/bin:/usr/bin:/bin"} + words;
  command.folder = folder;
  return run(command);
}

}  // namespace

Outcome ToolTest::runInProject(const Words& words) { return runIn(BREVE_TEST_SOURCE, words); }

Outcome ToolTest::shell(const std::string& script, const Words& arguments) const {
  return runIn(folder.path(), Words{"sh", "-c", script, "sh"} + arguments);
}

Words ToolTest::example(const std::string& name) {
  return {"--", "-cp", BREVE_TEST_BUILD "/examples/classes", name};
}

std::string ToolTest::fixture(const std::string& name) {
  return BREVE_TEST_SOURCE "/tests/tools/fixtures/" + name;
}

void ToolTest::expectOutput(const Outcome& outcome, const Words& patterns) {
  ASSERT_EQ(outcome.status, 0) << outcome;
  for (const std::string& pattern : patterns) {
    EXPECT_TRUE(testing::Value(outcome.output, testing::ContainsRegex(pattern)))
        << pattern << outcome;
  }
}

void ToolTest::expectFailure(const Outcome& outcome, int status, const Words& messages) {
  EXPECT_EQ(outcome.status, status) << outcome;
  for (const std::string& message : messages) {
    EXPECT_THAT(outcome.output + outcome.errors, testing::HasSubstr(message));
  }
}

}  // namespace breve::test
