// What the tools make of a program that throws, crashes, fills its heap or will not stop.
#include <csignal>
#include <iterator>
#include <sstream>

#include "runtime/report/format/json.h"
#include "tests/tools/tools.h"

namespace breve::test {
namespace {

namespace fs = std::filesystem;
namespace report = runtime::report;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Endings : public ToolTest {
 protected:
  // Sends the signal to the tool once the program runs, and waits for the tool and its keeper,
  // which both hold the pipe `alive`.
  Outcome signalTool(const std::string& tool, const std::string& signal, const std::string& how) {
    fs::create_directory(folder / "temporary");
    Outcome outcome = shell(R"(mkfifo ready alive
                               TMPDIR=temporary "$@" 3>alive &
                               exec 4<alive
                               cat ready >processes
                               kill -)" +
                                signal + R"( $!
                               cat <&4; wait $!)",
                            Words{tool} + program({"Unruly", how, "ready"}));
    EXPECT_THAT(survivors(), IsEmpty()) << outcome;
    return outcome;
  }

  // Of the processes that the program has named.
  std::vector<pid_t> survivors() const {
    std::istringstream numbers(readFile(folder / "processes"));
    std::vector<pid_t> processes(std::istream_iterator<pid_t>(numbers), {});
    EXPECT_GE(processes.size(), 2);
    std::erase_if(processes, [](pid_t process) { return kill(process, 0) != 0; });
    return processes;
  }

  static void expectNoTable(const Outcome& outcome, const Words& messages) {
    expectFailure(outcome, 1, messages);
    EXPECT_EQ(outcome.output, "");
    EXPECT_THAT(outcome.errors, Not(HasSubstr("could not start")));
  }
};

TEST_F(Endings, CompareShowsAnExceptionInPlaceOfTimes) {
  expectNoTable(compare(program({"Unruly", "throw"})),
                {"IllegalStateException: out of order", "at Unruly.fail", "threw an exception"});
  expectNoTable(compare(program({"-Xmx8m", "Unruly", "fill"})),
                {"OutOfMemoryError", "threw an exception"});
}

TEST_F(Endings, ACrashIsCalledACrash) {
  expectNoTable(compare(program({"Unruly", "crash"})),
                {"Unruly::crash", "the program crashed with SIGABRT"});
  expectFailure(inspect(program({"Unruly", "crash"})), 128 + SIGABRT,
                {"the program crashed with SIGABRT"});
}

TEST_F(Endings, CompareKeepsTheErrorsOfAProgramThatFailsInPart) {
  const Words saving{"--runs", "1", "--json", folder / "saved"};
  expectFailure(compare(saving + program({"Unruly", "throwAside"})), 1,
                {"A THREAD THREW AN EXCEPTION", "out of order"});
  expectFailure(compare(saving + program({"Unruly", "complain"})), 3, {"three findings"});
  expectOutput(compare({"--load", folder / "saved"}), {"THE PROGRAM FAILED.*three findings"});
}

TEST_F(Endings, AConfigurationThatFailsGetsNoSpeedUp) {
  const Outcome outcome = compare(Words{"--hotspot"} + program({"Unruly", "throwOnHotSpot"}));
  expectFailure(outcome, 1, {"HotSpot C1 threw an exception", "out of order"});
  EXPECT_THAT(outcome.output, ContainsRegex("\n  HotSpot C1 +failed\n"));
}

TEST_F(Endings, AFullHeapLeavesAReport) {
  expectFailure(
      inspect(Words{"--method", "Unruly::fillHeap"} + program({"-Xmx8m", "Unruly", "fill"})), 1,
      {"kept = new Object[] {kept}", "ended with status 1"});
  expectOutput(inspect(program({"-Xmx8m", "Unruly", "fillAndReturn"})), {"Hottest methods"});
  runInProject({"breve", "-XX:Report=" + folder / "saved", "-Xmx8m", "-cp", classesOf("tools"),
                "Unruly", "fill"});
  EXPECT_FALSE(report::fromJson(readFile(folder / "saved")).run.value().collections.empty());
}

TEST_F(Endings, AnExitThatSkipsTheShutdownLeavesAReport) {
  const Words exitsWhenFull = program({"-Xmx8m", "-XX:+ExitOnOutOfMemoryError", "Unruly", "fill"});
  expectFailure(inspect(Words{"--method", "Unruly::*"} + exitsWhenFull), 3, {"Unruly::fillHeap"});
  expectNoTable(compare(exitsWhenFull), {"Terminating due to", "threw an exception"});
  expectFailure(inspect(program({"Unruly", "exitNatively",
                                 BREVE_TEST_BUILD "/tests/libbreve_test_crashes.so"})),
                5, {"Hottest methods"});
}

TEST_F(Endings, ASavedRunSaysThatItFailed) {
  inspect(Words{"--json", folder / "saved"} + program({"Unruly", "complain"}));
  expectOutput(inspect({"--load", folder / "saved"}), {"ended with status 3"});
}

TEST_F(Endings, CompareKillsAProgramThatIgnoresSigterm) {
  expectFailure(signalTool("breve-compare", "TERM", "resist"), 1, {"interrupted"});
  EXPECT_TRUE(fs::is_empty(folder / "temporary"));
}

TEST_F(Endings, InspectKillsAProgramThatIgnoresSigterm) {
  expectFailure(signalTool("breve-inspect", "TERM", "resist"), 128 + SIGKILL, {"did not stop"});
  EXPECT_TRUE(fs::is_empty(folder / "temporary"));
}

TEST_F(Endings, InspectReportsOnAProgramThatWasStopped) {
  expectFailure(signalTool("breve-inspect", "TERM", "linger"), 128 + SIGTERM, {"Hottest methods"});
}

TEST_F(Endings, NothingOutlivesAToolThatIsKilled) {
  EXPECT_EQ(signalTool("breve-compare", "KILL", "resist").status, 128 + SIGKILL);
}

TEST_F(Endings, OnlyCompareEndsWhatAProgramLeavesBehind) {
  const Words litterer = program({"Unruly", "litter", folder / "processes"});
  expectOutput(compare(Words{"--runs", "1"} + litterer), {});
  EXPECT_THAT(survivors(), IsEmpty());
  fs::remove(folder / "processes");
  expectOutput(inspect(litterer), {});
  const std::vector<pid_t> orphans = survivors();
  ASSERT_EQ(orphans.size(), 1);
  kill(orphans[0], SIGKILL);
}

}  // namespace
}  // namespace breve::test
