// Saved reports. The fixtures were written by earlier versions, and are never changed.
#include <random>

#include "runtime/report/format/json.h"
#include "tests/tools/tools.h"

namespace breve::test {
namespace {

namespace report = runtime::report;

class Format : public ToolTest {
 protected:
  Outcome load(const std::string& content) {
    writeFile(folder / "report", content);
    return inspect({"--load", folder / "report"});
  }
};

TEST_F(Format, OpensReportsOfVersion1) {
  const Words run{"--load", fixture("run-1.json")};
  expectOutput(inspect(run), {"template +[0-9]+ B +Shapes::total"});
  expectOutput(inspect(run + Words{"--method", "Shapes::total", "--syntax", "att"}),
               {"Shapes.java:30  sum", "push %rbp"});
  expectOutput(inspect(run + Words{"--sites"}), {"7,000,000 +23.3% +Shapes.Circle"});
  expectOutput(inspect(run + Words{"--class", "Square"}), {"8 +8 +double +side"});
  expectOutput(inspect({"--load", fixture("optimized-1.json"), "--method", "Shapes::total",
                        "--all-versions"}),
               {"Shapes.Square::area\\(\\) +inlined", "unexpected class\n +Shapes.java:30"});
  expectOutput(compare({"--load", fixture("comparison-1.json")}), {"HotSpot C1", "Shapes::total"});
}

TEST_F(Format, RefusesWhatItCannotRead) {
  const std::string start = R"({"format":"breve-report","formatVersion":1,)";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "it is cut short"},
      {readFile(fixture("run-1.json")).substr(0, 999), "it is cut short"},
      {"<html>", "not JSON from byte 1"},
      {std::string(100'000, '[') + std::string(100'000, ']'), "not one of Breve's reports"},
      {R"({"format":"breve-report","formatVersion":2})", "a newer Breve wrote it"},
      {start + R"("run":{"methods":[{},{"name":7}]}})", ".run.methods[1].name is not text"},
      {start + R"("run":{"wallTime":-1}})", ".run.wallTime is not a count"},
      {start + R"("run":{"stacks":[{"parent":0}]}})", "comes before its caller"},
      {start + R"("run":{"stacks":[{"method":0}]}})", "names no method"},
      {start + R"("later":1})", "either a run or a comparison"},
      {readFile(fixture("comparison-1.json")), "breve-compare --load"}};
  for (const auto& [content, message] : cases) expectFailure(load(content), 1, {message});
  expectFailure(inspect({"--load", folder / "absent"}), 1, {"No such file"});
}

TEST_F(Format, SkipsMembersOfLaterVersions) {
  expectOutput(
      load(R"({"format":"breve-report","formatVersion":1,"run":{"program":"P","new":[1]}})"),
      {"^P: "});
}

TEST_F(Format, ShowsOrRefusesAnyChangeOfADigit) {
  const std::string original = readFile(fixture("optimized-1.json"));
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    std::string changed = original;
    for (int i = 0; i < 30; ++i) {
      const size_t digit = changed.find_first_of("0123456789", random() % changed.size());
      if (digit != std::string::npos) changed[digit] = static_cast<char>('1' + random() % 9);
    }
    writeFile(folder / "report", changed);
    const Outcome outcome =
        inspect({"--load", folder / "report", "--method", "*", "--all-versions"});
    EXPECT_LE(outcome.status, 1) << outcome;
  }
}

TEST_F(Format, WritesWhatItRead) {
  const std::string written = report::toJson(report::fromJson(readFile(fixture("run-1.json"))));
  // The order of members may differ.
  EXPECT_EQ(written.size() + 1, readFile(fixture("run-1.json")).size());
  EXPECT_EQ(report::toJson(report::fromJson(written)), written);
}

}  // namespace
}  // namespace breve::test
