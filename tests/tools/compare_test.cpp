#include "runtime/report/format/json.h"
#include "tests/tools/tools.h"

namespace breve::test {
namespace {

namespace report = runtime::report;

class Compare : public ToolTest {};

TEST_F(Compare, TimesEveryTierAndSavesTheReport) {
  writeFile(folder / "input", "the same for each\n");
  const Outcome outcome = compare(
      Words{"--runs", "2", "--hotspot", "--input", folder / "input", "--json", folder / "saved"} +
      program({"Busy", "echo"}));
  expectOutput(outcome,
               {"interpreter +[0-9.]+ m?s +±[0-9.]+% +1.00x +[0-9.]+ m?s +[0-9]+ MiB",
                "\n  template ", "inline caches off", "\n  optimizer ", "HotSpot C1", "So few runs",
                "Every run printed the same output and ended with status 0"});
  EXPECT_EQ(compare({"--load", folder / "saved"}).output, outcome.output);
  const report::Report saved = report::fromJson(readFile(folder / "saved"));
  for (const report::Configuration& each : saved.comparison.value().configurations) {
    EXPECT_EQ(each.measurements.size(), 2) << each.name;
    EXPECT_EQ(each.profile.has_value(), !each.name.starts_with("HotSpot")) << each.name;
  }
}

TEST_F(Compare, GivesEveryRunTheWholeOfAPipe) {
  const Words reader = program({"Unruly", "read", "one\r\ntwo"});
  for (
      const char* script :
      {R"(printf 'one\r\ntwo' | breve-compare --runs 1 --input /dev/stdin "$@")",
       R"(mkfifo pipe; printf 'one\r\ntwo' >pipe & breve-compare --runs 1 --input pipe "$@")",
       R"(printf 'head\none\r\ntwo' >file; { read _; breve-compare --runs 1 --input - "$@"; } <file)"}) {
    expectOutput(shell(script, reader), {"ended with status 0"});
  }
  expectFailure(shell(R"(breve-compare "$@" <file)", reader), 1, {"--input - gives it"});
}

TEST_F(Compare, SavesAReportThatOpensWhenCodeIsListed) {
  const Words listed{"-XX:-BackgroundCompilation", "-XX:PrintCode=Busy::*", "-XX:ReportDetail=code",
                     "Busy", "guess"};
  expectOutput(compare(Words{"--runs", "1", "--json", folder / "saved"} + program(listed)), {});
  expectOutput(compare({"--load", folder / "saved"}), {"Every run printed"});
}

TEST_F(Compare, KeepsColdAndWarmRunsApart) {
  const Outcome outcome = compare(
      Words{"--runs", "2"} + program({"-Xlog:cache:file=" + (folder / "log-%p"), "Busy", "cold"}));
  expectOutput(outcome, {"\n  cold cache ", "\n  warm cache "});
  size_t readJdk = 0;
  size_t readProgram = 0;
  for (const auto& log : std::filesystem::directory_iterator(folder.path())) {
    const std::string text = readFile(log);
    readJdk += text.find("read boot") != std::string::npos ? 1 : 0;
    readProgram += text.find("read classes") != std::string::npos ? 1 : 0;
  }
  // Each of the two has a profiled run and two timed ones, and one more run fills the warm cache.
  EXPECT_EQ(readJdk, 7);
  EXPECT_EQ(readProgram, 3);
  expectFailure(compare(program({"-Xshare:auto", "Busy", "cold"})), 1, {"-Xshare"});
}

TEST_F(Compare, SaysWhichDifferencesAreNoise) {
  const auto timed = [](const char* name, uint64_t milliseconds) {
    report::Configuration configuration{.name = name};
    for (const uint64_t extra : {20, 0, 10}) {
      configuration.measurements.push_back({.wallTime = (milliseconds + extra) * 1000});
    }
    return configuration;
  };
  writeFile(
      folder / "saved",
      report::toJson({.comparison = {{.configurations = {timed("slow", 390), timed("quick", 90),
                                                         timed("close", 105)}}}}));
  expectOutput(compare({"--load", folder / "saved"}),
               {"quick +100 ms +±10.0% +4.00x", "-\n  Within the noise of quick: close\n\n"});
}

TEST_F(Compare, FailsWhenRunsDisagree) {
  expectFailure(
      compare(Words{"--hotspot"} + program({"Busy", "machine"})), 1,
      {"THE RUNS DISAGREE", "at line 1, interpreter printed \"Breve", "HotSpot C1 printed"});
  expectFailure(compare(program({"Busy", "clock"})), 1, {"itself varies from run to run"});
  expectOutput(compare(Words{"--ignore-output", "--runs", "1"} + program({"Busy", "clock"})),
               {"Every run ended with status 0"});
}

TEST_F(Compare, TellsAProgramThatFailsFromOneThatCannotStart) {
  expectFailure(compare(Words{"--runs", "1"} + program({"Busy", "exit"})), 3,
                {"speed-up", "with status 3"});
  expectFailure(compare(program({"Absent"})), 1, {"main class Absent", "could not start"});
  expectFailure(compare(program({"-Xint", "Busy", "cold"})), 1, {"choose a tier"});
  expectFailure(compare({"--runs", "0", "--", "Busy"}), 2, {"--runs"});
  expectFailure(compare({}), 2, {"name a program"});
}

}  // namespace
}  // namespace breve::test
