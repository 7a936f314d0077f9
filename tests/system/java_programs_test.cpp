// Runs every program in tests/java in every mode, and some of them on the later JDKs.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/harness/expectations.h"
#include "tests/harness/machines.h"

namespace breve::test {
namespace {

constexpr int kLastJdkWithAsm = 21;
constexpr int kNewestJdk = 25;

struct Mode {
  std::string name;
  Machine machine = Machine::kBreve;
  Words options;
  Words combines;  // a program that skips one of these modes skips this one too
  int runs = 1;    // each with what those before it left in the cache
};

std::vector<Mode> allModes() {
  const std::string stressed = "-Dtest.stressed=true";  // read by Check.scaled
  return {
      {.name = "default"},
      {.name = "warm", .combines = {"default"}, .runs = 2},
      {.name = "int", .options = {"-Xint"}},
      {.name = "comp", .options = {"-Xcomp"}},
      {.name = "template", .options = {"-XX:TopTier=template"}},
      {.name = "eager", .options = {"-XX:+EagerOptimizer", "-XX:-BackgroundCompilation"}},
      {.name = "studies",
       .options = {"-XX:+StressStudies", "-XX:-BackgroundCompilation"},
       .combines = {"eager"}},
      {.name = "deopt", .options = {"-XX:+StressDeopt"}},
      {.name = "nocaches", .options = {"-XX:-InlineCaches"}},
      {.name = "far", .options = {"-XX:+FarForms", "-XX:+BaselineCpu"}},
      {.name = "stress", .options = {"-XX:+StressGC", "-XX:+VerifyHeap", stressed}},
      {.name = "compstress", .options = {"-Xcomp", "-XX:+StressGC", stressed}},
      {.name = "eagerstress",
       .options = {"-XX:+EagerOptimizer", "-XX:-BackgroundCompilation", "-XX:+StressGC", stressed},
       .combines = {"eager", "stress", "compstress"}},
      {.name = "hotspot",
       .machine = Machine::kHotSpot,
       .options = {"-XX:-OmitStackTraceInFastThrow", "-XX:TieredStopAtLevel=1"}},
  };
}

struct ProgramRun {
  std::string area;
  std::string program;
  Mode mode;
  Expectations expectations;
  TestJdk jdk;

  // The first JDK that can compile the program.
  int since() const {
    return area.starts_with("since") ? std::stoi(area.substr(5)) : TestJdk().feature;
  }
  bool isOnLaterJdk() const { return jdk.feature != TestJdk().feature; }
  bool needsLaterJdk() const { return since() != TestJdk().feature; }
  std::string name() const {
    return fmt::format("{}_{}_{}{}", area, program, mode.name,
                       isOnLaterJdk() ? fmt::format("_jdk{}", jdk.feature) : "");
  }
};

void PrintTo(const ProgramRun& programRun, std::ostream* stream) { *stream << programRun.name(); }

// Emulation is slow, so it keeps to the modes that exercise the back end.
bool isWorthEmulating(const ProgramRun& programRun) {
  const std::string& mode = programRun.mode.name;
  return mode == "default" || mode == "comp" ||
         (mode == "eager" && programRun.area == "optimizer") ||
         ((mode == "far" || mode == "compstress") && programRun.area == "compiler");
}

// Of the programs for JDK 17, later ones run those about the class library, in one mode.
bool suitsItsJdk(const ProgramRun& programRun, const std::string& source) {
  const std::string& mode = programRun.mode.name;
  if (!programRun.isOnLaterJdk()) return !programRun.needsLaterJdk();
  if (programRun.jdk.feature > programRun.expectations.lastJdk) return false;
  if (programRun.needsLaterJdk()) {
    Words modes = {"default", "hotspot"};
    if (programRun.jdk.feature == kNewestJdk) modes = modes + Words{"int", "comp", "compstress"};
    return programRun.jdk.feature >= programRun.since() && std::ranges::count(modes, mode) != 0;
  }
  const Words areas = {"classes",    "exceptions", "invoke",     "library",
                       "intrinsics", "platform",   "reflection", "threads"};
  const bool usesAsm = source.find("objectweb") != std::string::npos ||
                       source.find("ClassBuilder") != std::string::npos;
  return mode == "default" && std::ranges::count(areas, programRun.area) != 0 &&
         (!usesAsm || programRun.jdk.feature <= kLastJdkWithAsm);
}

void addRunsOf(const std::filesystem::path& file, std::vector<ProgramRun>& runs) {
  const std::string source = readFile(file);
  const Expectations expectations = parseExpectations(source);
  std::vector<TestJdk> jdks = laterJdks();
  jdks.emplace_back();
  for (const Mode& mode : allModes()) {
    const Words names = mode.combines + Words{mode.name};
    if (std::ranges::find_first_of(names, expectations.skippedModes) != names.end()) continue;
    for (const TestJdk& jdk : jdks) {
      const ProgramRun programRun{file.parent_path().filename(), file.stem(), mode, expectations,
                                  jdk};
      if (!suitsItsJdk(programRun, source)) continue;
      if (!isEmulated() || isWorthEmulating(programRun)) runs.push_back(programRun);
    }
  }
}

std::vector<ProgramRun> allRuns() {
  std::vector<ProgramRun> runs;
  for (const auto& area : std::filesystem::directory_iterator(BREVE_TEST_PROGRAMS)) {
    if (!area.is_directory() || area.path().filename() == "support") continue;
    for (const auto& source : std::filesystem::directory_iterator(area)) {
      if (source.path().extension() == ".java") addRunsOf(source, runs);
    }
  }
  std::ranges::sort(runs, {}, &ProgramRun::name);
  return runs;
}

void checkLog(const ProgramRun& programRun, const std::string& log) {
  if (auto pattern = firstUnmatched(programRun.expectations.logPatterns, log)) {
    ADD_FAILURE() << "the log lacks: " << *pattern << "\nIts lines about the program:";
    for (const std::string& line : splitLines(log)) {
      if (line.find(programRun.program) != std::string::npos) fmt::print("{}\n", line);
    }
  }
  for (const std::string& pattern : programRun.expectations.rejectedLogPatterns) {
    EXPECT_TRUE(firstUnmatched({pattern}, log)) << "the log has: " << pattern;
  }
}

class Program : public testing::TestWithParam<ProgramRun> {};

TEST_P(Program, Runs) {
  const auto& [area, program, mode, expected, jdk] = GetParam();
  ScratchFolder scratch;
  Words options = mode.options + expected.options;
  if (mode.machine == Machine::kBreve) options.emplace_back("-XX:+CheckOptimizer");
  bool logged = mode.name == "default";
  // What an earlier run learned would change the log.
  if (logged && !(expected.logPatterns.empty() && expected.rejectedLogPatterns.empty())) {
    options.emplace_back("-Xshare:off");
  }
  if (logged) options.push_back("-Xlog:jit,ic:file=" + scratch / "log");
  if (jdk.feature <= kLastJdkWithAsm) {
    options.emplace_back("--add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED");
  }
  options.emplace_back("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED");

  std::string classes = classesOf(area);
  if (GetParam().needsLaterJdk()) {
    classes = classesOf(fmt::format("jdk{}", jdk.feature));
    options = options + Words{"--enable-preview", "-Dtest.library=" BREVE_TEST_BUILD
                                                  "/tests/libbreve_test_functions.so"};
  }
  Command command = javaCommand(mode.machine, options + Words{"-cp", classes, program}, jdk);
  if (mode.name == "comp") {
    // qemu's default is a CPU with every extension and 4 KiB pages. This one is plain ARMv8.0.
    command.environment = command.environment + Words{"QEMU_CPU=cortex-a72", "QEMU_PAGESIZE=65536"};
  }
  for (int i = 0; i < mode.runs; ++i) {
    SCOPED_TRACE(fmt::format("run {} of {}", i + 1, mode.runs));
    const Outcome outcome = run(command);
    ASSERT_EQ(outcome.status, expected.status) << outcome;
    EXPECT_EQ(outcome.output, expected.output) << outcome;
    EXPECT_EQ(firstUnmatched(expected.errorPatterns, outcome.errors), std::nullopt) << outcome;
  }
  if (logged) checkLog(GetParam(), readFile(scratch / "log"));
}

INSTANTIATE_TEST_SUITE_P(Java, Program, testing::ValuesIn(allRuns()),
                         [](const auto& info) { return info.param.name(); });

}  // namespace
}  // namespace breve::test
