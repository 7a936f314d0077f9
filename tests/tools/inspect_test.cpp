#include "runtime/report/format/json.h"
#include "tests/tools/tools.h"

namespace breve::test {
namespace {

namespace report = runtime::report;
using testing::HasSubstr;
using testing::Not;

class Inspect : public ToolTest {
 protected:
  report::Run record(const Words& arguments) {
    const Outcome outcome = inspect(Words{"--json", folder / "run.json"} + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome;
    return *report::fromJson(readFile(folder / "run.json")).run;
  }

  // The names of the callers of a frame, and its own.
  static std::string pathTo(const report::Run& run, std::optional<uint32_t> node) {
    if (!node) return {};
    const report::StackNode& frame = run.stacks[*node];
    return pathTo(run, frame.parent) + "/" +
           (frame.method ? run.methods[*frame.method].name : frame.samples.begin()->first);
  }

  static uint64_t samplesIn(const report::Run& run, std::string_view name, std::string_view path) {
    uint64_t samples = 0;
    for (uint32_t i = 0; i < run.stacks.size(); ++i) {
      const auto method = run.stacks[i].method;
      if (!method || run.methods[*method].name != name) continue;
      EXPECT_THAT(pathTo(run, i), testing::MatchesRegex(std::string(path)));
      samples += report::total(run.stacks[i].samples);
    }
    return samples;
  }
};

TEST_F(Inspect, RanksTheHottestMethod) {
  expectOutput(
      inspect(program({"-XX:TopTier=template", "Busy", "spin"})),
      {"code +method\n +[0-9.]+% +[0-9.]+% +template +[0-9]+ B +Busy::work\\(Cell, int\\)"});
}

TEST_F(Inspect, SamplesWholeStacksInEveryTier) {
  for (const char* mode : {"-Xint", "-XX:TopTier=template", "-Xmixed"}) {
    const report::Run run = record(program({mode, "Busy", "spin"}));
    EXPECT_GT(samplesIn(run, "spin", "/main/spin"), 5) << mode;
    samplesIn(run, "work", "/main/spin/work");
  }
}

TEST_F(Inspect, SamplesOtherThreadsAndCutsDeepStacksShort) {
  EXPECT_GT(samplesIn(record(program({"Busy", "threads"})), "spin", "/run/run/spin"), 5);
  EXPECT_GT(samplesIn(record(program({"Busy", "deep"})), "spin", "/truncated(/descend)+/spin"), 5);
}

TEST_F(Inspect, ChargesARoutinesTimeToTheMethodThatItStandsFor) {
  for (const char* mode : {"-XX:TopTier=template", "-XX:-BackgroundCompilation"}) {
    const report::Run run = record(program({mode, "Routines"}));
    for (const std::string holder : {"sun.security.provider.DigestBase", "java.util.Arrays"}) {
      uint64_t samples = 0;
      for (const report::Method& method : run.methods) {
        const bool isRoutine =
            method.name == "implCompressMultiBlock0" || method.name == "hashCode";
        if (method.holder == holder && isRoutine && method.samples.contains("routine"))
          samples += method.samples.at("routine");
      }
      EXPECT_GT(samples, 3) << holder << mode;
    }
    EXPECT_GT(
        samplesIn(run, "implCompressMultiBlock0", "/main/.*/digest/.*/implCompressMultiBlock0"), 6);
  }
}

TEST_F(Inspect, ListsSourceBytecodeAndNamedMachineCode) {
  const Words arguments = program({"-XX:TopTier=template", "Busy", "spin"});
  expectOutput(
      inspect(Words{"--method", "Busy::work", "--all-versions"} + arguments),
      {"Busy.java:15  if \\(i == 500\\) cell.content = cell;", "putfield Busy.Cell.content",
       "; field Busy.Cell.content", "; write barrier", "<card table>", "safepoint poll",
       "Slow paths", "<stub: check stack>", "L[0-9a-f]+:", "[0-9]% +[0-9a-f]{4}  [a-z]"});
#ifdef __x86_64__
  expectOutput(
      inspect(Words{"--method", "work", "--syntax", "att", "--color", "always"} + arguments),
      {"push %rbp", "; hash", "; stack limit", "\033\\[36m"});
#endif
}

TEST_F(Inspect, SaysWhyAMethodWasNotCompiledAndCanForceIt) {
  expectOutput(inspect(Words{"--method", "Busy::cold"} + program({"Busy", "cold"})),
               {"Not compiled: it was not hot: it had 1 of the", "return value \\+ 1;", "iadd"});
  expectOutput(inspect(Words{"--method", "Busy::cold"} + program({"-Xint", "Busy", "cold"})),
               {"the compilers were turned off"});
  // The program never loads this class.
  expectOutput(inspect(Words{"--method", "Busy.Guest::run", "--force"} + program({"Busy", "cold"})),
               {"template .* forced", "; prologue"});
}

TEST_F(Inspect, ShowsInliningAndDeoptimizations) {
  const Words arguments{"--",   "-XX:-BackgroundCompilation", "-cp", classesOf("tools"), "Busy",
                        "guess"};
  expectOutput(
      inspect(Words{"--method", "Busy::guess", "--tier", "optimizer", "--all-versions"} +
              arguments),
      {"line [0-9]+  Busy::cold\\(int\\) +inlined", "Runtime::freeMemory\\(\\) +not inlined: [a-z]",
       "cold-branch: a path[^\n]*\n +Busy.java:[0-9]+  if \\(value == ", "Inlined into Busy::main",
       "optimizer tier", "return value \\+ 1;  inlined Busy::cold"});
  expectOutput(inspect(Words{"--method", "Busy::guess", "--tier", "template"} + arguments),
               {"template tier"});
  const Words cold = Words{"--method", "Busy::cold", "--tier", "optimizer"};
  expectOutput(inspect(cold + program({"Busy", "cold"})),
               {"Not compiled by the optimizer tier: the template"});
  expectOutput(inspect(cold + Words{"--force"} + program({"Busy", "cold"})),
               {"optimizer .* forced", "optimizer tier"});
}

TEST_F(Inspect, ShowsThePassesVerdicts) {
  expectOutput(
      inspect(Words{"--method", "Chances::work", "--tier", "optimizer", "--all-versions"} +
              program({"Chances"})),
      {"line 8 +escape-analysis +the allocation is removed",
       "line 9 +escape-analysis +allocated: it is stored in another object, at line 11",
       "line 12 +range-checks +the bounds are checked once",
       "line 13 +range-checks +bounds checked in a loop: the index",
       "line 13 +vectorizing +not vectorized: a check or an exit depends on the data, at line 13"});
}

TEST_F(Inspect, SuggestsTheNearestNames) {
  expectFailure(inspect(Words{"--method", "busy::clod"} + program({"Busy", "cold"})), 1,
                {"no method matches busy::clod. The nearest names: Busy::cold"});
  expectFailure(inspect(Words{"--class", "Bussy"} + program({"Busy", "cold"})), 1,
                {"no class matches Bussy. The nearest names: Busy"});
}

TEST_F(Inspect, KeepsTheCodeOfUnloadedClasses) {
  expectOutput(inspect(Words{"--method", "Guest*::run"} + program({"Busy", "unload"})),
               {"(Busy.Guest/0x[0-9a-f]+::run.*hash = hash . 31.*){3}"});
}

TEST_F(Inspect, RanksMegamorphicSitesFirst) {
  expectOutput(inspect(Words{"--sites"} + example("Shapes")),
               {"monomorphic\n\nShapes::total[^\n]*\n[^\n]*invokeinterface[^\n]*\n +megamorphic"});
}

TEST_F(Inspect, ShowsAClassWithoutRunningAnything) {
  const Outcome outcome = inspect(Words{"--class", "Busy.Cell"} + program({"Busy", "exit"}));
  expectOutput(outcome, {"Methodref +java.lang.Object.<init>", "8 +4 +java.lang.Object +content",
                         "Reference map: 1 reference at offset 8"});
  expectOutput(inspect({"--class", "java.util.Stack"}), {"Interface table for java.util.List"});
  writeFile(folder / "Broken.class", "not a class");
  expectFailure(inspect({"--class", "Broken", "--", "-cp", folder.path()}), 1,
                {"ClassFormatError"});
}

TEST_F(Inspect, FindsSourceInAnArchiveAndBesideAJar) {
  const std::string jar = folder / "a b/busy.jar";
  writeFile(jar, "");
  ASSERT_EQ(runInProject({"jar", "cfe", jar, "Busy", "-C", classesOf("tools"), "."}).status, 0);
  ASSERT_EQ(runInProject({"jar", "cf", folder / "a b/busy-sources.jar", "-C",
                          "tests/tools/programs", "Busy.java"})
                .status,
            0);
  const report::Run run = record({"--method", "Busy::cold", "--", "-jar", jar, "cold"});
  const auto cold = std::ranges::find(run.methods, "cold", &report::Method::name);
  EXPECT_THAT(cold->source.value().path, testing::EndsWith("a b/busy-sources.jar!/Busy.java"));
  EXPECT_THAT(cold->source->lines, testing::ElementsAre("  static int cold(int value) {",
                                                        "    return value + 1;", "  }"));
}

TEST_F(Inspect, KeepsControlCharactersFromTheTerminal) {
  const Outcome outcome =
      inspect(Words{"--method", "Hostile.Guest::*", "--all-versions"} + program({"Hostile"}));
  expectOutput(outcome, {R"(onclick='x' &lt\\u001b\\u0007\\u000a)", R"(\\u001b\[2J\\u0000😀)",
                         R"(<!-- \\u001b\[31m \\u202e)"});
  for (const char* control : {"\033", "\a", "\r"})
    EXPECT_THAT(outcome.output, Not(HasSubstr(control)));
}

TEST_F(Inspect, ShowsASavedReportAsItShowedTheRun) {
  const Words view{"--method", "Busy::work"};
  const Outcome first =
      inspect(view + Words{"--json", folder / "é.json"} + program({"Busy", "spin"}));
  EXPECT_EQ(inspect(view + Words{"--load", folder / "é.json"}).output, first.output);
  expectOutput(first, {"Version"});
}

TEST_F(Inspect, PassesOnTheProgramsStatusAndFailsClearly) {
  expectFailure(inspect(program({"Busy", "exit"})), 3, {"Hottest methods", "ended with status 3"});
  expectFailure(inspect(program({"Absent"})), 1, {"main class Absent", "could not start"});
  expectFailure(inspect(program({"-XX:Nonsense", "Busy"})), 1, {"Nonsense", "left no report"});
  expectFailure(inspect({"Busy"}), 2, {"go after --"});
  expectFailure(inspect({"--force", "--", "Busy"}), 2, {"--method"});
  expectFailure(inspect(Words{"--html", folder / "absent/page"} + program({"Busy", "exit"})), 1,
                {"cannot write"});
}

TEST_F(Inspect, KnowsWhetherMainWasReachedOnLaterJdks) {
  writeFile(folder / "Brief.java", "void main() { System.exit(3); }");
  writeFile(folder / "Broken.java", "class Broken { oops }");
  for (const TestJdk& jdk : laterJdks()) {
    const auto inspectOn = [&](const Words& arguments) {
      return runInProject(
          Words{"env", "JAVA_HOME=" + jdk.root, "breve-inspect", "--", "--enable-preview"} +
          arguments);
    };
    const std::string feature = std::to_string(jdk.feature);
    ASSERT_EQ(runInProject({jdk.root + "/bin/javac", "--enable-preview", "-source", feature,
                            folder / "Brief.java"})
                  .status,
              0);
    expectFailure(inspectOn({"-cp", folder.path(), "Brief"}), 3, {"ended with status 3"});
    expectFailure(inspectOn({"--source", feature, folder / "Broken.java"}), 1, {"could not start"});
  }
}

}  // namespace
}  // namespace breve::test
