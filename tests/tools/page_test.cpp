// The pages, in headless Chromium. A script from tests/tools/pages uses the page as a person would.
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "tests/tools/tools.h"

namespace breve::test {
namespace {

class Page : public ToolTest {
 protected:
  std::string page() const { return folder / "page.html"; }

  void browse(const std::string& script) {
    const std::string scripts = BREVE_TEST_SOURCE "/tests/tools/pages/";
    writeFile(page(), readFile(page()) + "<script>" + readFile(scripts + "check.js") +
                          readFile(scripts + script) + "</script>");
    Words words{"chromium",
                "--headless",
                "--disable-gpu",
                "--disable-background-networking",
                "--disable-component-update",
                "--no-first-run",
                "--user-data-dir=" + (folder / "profile"),
                "--window-size=1400,900",
                "--dump-dom",
                "file://" + page()};
    if (geteuid() == 0) words.emplace_back("--no-sandbox");
    const Outcome outcome = run({.words = words});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(outcome.output.substr(0, outcome.output.find('>', outcome.output.find("<html"))),
                testing::HasSubstr("data-verdict=\"passed\""));
  }
};

TEST_F(Page, ShowsARun) {
  ASSERT_EQ(inspect({"--load", fixture("run-1.json"), "--html", page()}).status, 0);
  browse("run.js");
}

TEST_F(Page, ShowsOptimizedCode) {
  ASSERT_EQ(inspect({"--load", fixture("optimized-1.json"), "--html", page()}).status, 0);
  browse("optimized.js");
}

TEST_F(Page, ShowsThePassesVerdicts) {
  ASSERT_EQ(inspect(Words{"--html", page()} +
                    program({"-XX:CompileCommand=dontinline,Chances::work", "Chances"}))
                .status,
            0);
  browse("verdicts.js");
}

TEST_F(Page, ShowsConcurrentCycles) {
  nlohmann::json saved = nlohmann::json::parse(readFile(fixture("run-1.json")));
  saved["run"]["collections"] = R"([{"time":900,"duration":40}])"_json;
  saved["run"]["cycles"] = R"([{"time":1000,"duration":500,"cause":"Tenured Threshold",
    "usedBefore":9000,"usedAfter":2000}])"_json;
  writeFile(folder / "saved", saved.dump());
  ASSERT_EQ(inspect({"--load", folder / "saved", "--html", page()}).status, 0);
  browse("cycles.js");
}

TEST_F(Page, ShowsAComparison) {
  ASSERT_EQ(compare({"--load", fixture("comparison-1.json"), "--html", page()}).status, 0);
  browse("comparison.js");
}

TEST_F(Page, ShowsWhatFailedInAComparison) {
  writeFile(folder / "saved", R"({"format":"breve-report","formatVersion":1,"comparison":{
    "exitStatus":3,"errors":["<b>three findings</b>"],"disagreements":["they differ"],
    "configurations":[{"name":"sound","measurements":[{"wallTime":900}]},
      {"name":"broken","failure":"crashed with SIGABRT","errors":["in optimized code"],
       "measurements":[{"wallTime":1}]}]}})");
  compare({"--load", folder / "saved", "--html", page()});
  browse("failures.js");
}

TEST_F(Page, KeepsNamesAndSourceAsText) {
  const Outcome outcome = inspect(Words{"--html", page(), "--class", "Hostile.Guest"} +
                                  program({"Hostile", "</title><img src=x onerror=alert(1)>"}));
  ASSERT_EQ(outcome.status, 0) << outcome;
  browse("hostile.js");
}

}  // namespace
}  // namespace breve::test
