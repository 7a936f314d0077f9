// HotSpot's flags have the outcomes for which start scripts pass them.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <set>
#include <sstream>

#include "tests/harness/expectations.h"
#include "tests/harness/machines.h"

namespace breve::test {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;

class Flags : public testing::Test {
 protected:
  Outcome breve(const Words& options, const Words& orders = {}, const TestJdk& jdk = {}) {
    Command command = javaCommand(
        Machine::kBreve, options + Words{"-cp", classesOf("system"), "Flagged"} + orders, jdk);
    command.folder = folder.path();
    return run(command);
  }

  std::string outputOf(const Words& options, const Words& orders) {
    const Outcome outcome = breve(options, orders);
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.output;
  }

  std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder.path())) {
      names.insert(entry.path().filename());
    }
    return names;
  }

  ScratchFolder folder;
};

// The name of each flag in a table such as -XX:+PrintFlagsFinal prints, and the option that sets
// it.
std::pair<Words, Words> namesAndOptionsIn(const std::string& table) {
  Words names;
  Words options;
  for (const std::string& line : splitLines(table)) {
    std::string type;
    std::string name;
    std::string sign;
    std::string value;
    if (!(std::istringstream(line) >> type >> name >> sign >> value) || sign != "=") continue;
    names.push_back(name);
    if (value.starts_with('{')) continue;
    options.push_back(type == "bool" ? fmt::format("-XX:{}{}", value == "true" ? '+' : '-', name)
                                     : fmt::format("-XX:{}={}", name, value));
  }
  return {names, options};
}

TEST_F(Flags, AllThatHotSpotListsAreAcceptedAndListed) {
  if (isEmulated()) GTEST_SKIP() << "it takes long, and the flags' table is that of x86-64";
  std::vector<TestJdk> jdks = laterJdks();
  jdks.emplace_back();
  for (const TestJdk& jdk : jdks) {
    const Outcome listed =
        run(javaCommand(Machine::kHotSpot,
                        {"-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions",
                         "-Xmx64m", "-XX:+PrintFlagsFinal", "-version"},
                        jdk));
    const auto [names, options] = namesAndOptionsIn(listed.output);
    ASSERT_GT(options.size(), 700U) << listed;
    const Outcome outcome = breve(options, {"heap"}, jdk);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_EQ(outcome.errors, "");
    EXPECT_THAT(outcome.output, testing::EndsWith("}\n64\n"));
    EXPECT_THAT(namesAndOptionsIn(outcome.output).first.size(), testing::Ge(options.size()));
  }
}

TEST_F(Flags, ListingsShowWhatWasChosen) {
  const std::string all =
      outputOf({"-XX:MaxRAM=2g", "-XX:MaxRAMFraction=8", "-XX:+PrintFlagsFinal"}, {"heap"});
  EXPECT_EQ(firstUnmatched({"size_t MaxHeapSize += 268435456 +.product. .ergonomic.",
                            "uint64_t MaxRAM += 2147483648 +.product. .command line.", "^256$"},
                           all),
            std::nullopt);
  EXPECT_THAT(outputOf({"-Xmx32m", "-XX:-UseTLAB", "-XX:+PrintCommandLineFlags"}, {}),
              MatchesRegex("-XX:InitialHeapSize=[0-9]+ -XX:MaxHeapSize=33554432 .*-UseTLAB \n"));
  EXPECT_THAT(outputOf({"-XX:NewRatio=7", "-XX:+PrintFlagsInitial"}, {"collect"}),
              testing::AllOf(ContainsRegex("NewRatio += 2 "), Not(HasSubstr("collected"))));
  EXPECT_EQ(breve({"-XX:+PrintVMOptions", "-XX:+DisplayVMOutputToStderr"}).errors,
            "VM option '+PrintVMOptions'\nVM option '+DisplayVMOutputToStderr'\n");
}

TEST_F(Flags, TheDiagnosticBeanHasEveryType) {
  EXPECT_EQ(
      outputOf({"-XX:MaxRAMPercentage=12.5", "-XX:HeapDumpPath=a b", "-XX:-UseCompressedOops"},
               {"MaxRAMPercentage", "HeapDumpPath", "ActiveProcessorCount", "NewRatio",
                "UseCompressedOops"}),
      "12.5 VM_CREATION\na b VM_CREATION\n-1 DEFAULT\n2 DEFAULT\ntrue ERGONOMIC\n");
}

TEST_F(Flags, FilesOfOptionsAreReadAsPeopleSaveThem) {
  writeFile(folder / "my öptions", "\xEF\xBB\xBF-Xmx40m\r\n# -Xmx1m\r\n-XX:Flags=flags\r\n");
  writeFile(folder / "flags", "NewRatio=5 # it's odd\r\nMaxHeapSize=20m\r\nHeapDumpPath=\"a b\"");
  EXPECT_EQ(outputOf({"-XX:VMOptionsFile=my öptions"}, {"heap", "NewRatio", "HeapDumpPath"}),
            "40\n5 VM_CREATION\na b VM_CREATION\n");
  writeFile(folder / "loop", "-XX:VMOptionsFile=loop");
  for (const char* name : {"absent", "loop", "."}) {
    const Outcome outcome = breve({std::string("-XX:VMOptionsFile=") + name});
    EXPECT_EQ(outcome.status, 1) << outcome;
    EXPECT_THAT(outcome.errors, HasSubstr(std::string(name) + ": "));
  }
}

TEST_F(Flags, CompileCommandsChooseWhatIsCompiled) {
  const auto compiled = [&](const Words& options) {
    const Outcome outcome = breve(options + Words{"-Xlog:jit"}, {"spin"});
    EXPECT_EQ(outcome.output, "1999000\n") << outcome;
    std::string names;
    for (const std::string name : {"twice", "thrice", "spin"}) {
      if (outcome.errors.find("compiled Flagged::" + name) != std::string::npos)
        names += name + ' ';
    }
    return names;
  };
  EXPECT_EQ(compiled({"-XX:CompileCommand=exclude,Flagged::spin"}), "twice thrice ");
  EXPECT_EQ(compiled({"-Xcomp", "-XX:CompileOnly=Absent,Flagged.thr*"}), "thrice ");
  writeFile(folder / "commands", "quiet\r\nexclude Flagged *ice (I)I # both\r\n");
  EXPECT_EQ(compiled({"-XX:CompileCommand=exclude,*.twice,false", "-XX:CompileCommandFile=commands",
                      "-XX:CompileCommand=exclude,*.spin"}),
            "twice ");
  EXPECT_THAT(breve({"-XX:CompileCommand=print,Flagged::spin"}, {"spin"}).errors,
              HasSubstr("invokestatic"));
}

TEST_F(Flags, WhatCannotBeObeyedIsSaid) {
  const Outcome outcome = breve({"-XX:CompileCommand=exclued,A::b", "-XX:CompileCommandFile=absent",
                                 "-XX:CompilerDirectivesFile=rules"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  for (const char* culprit : {"exclued,A::b", "absent", "-XX:CompilerDirectivesFile"}) {
    EXPECT_THAT(outcome.errors, ContainsRegex(std::string("Warning: [^\n]*") + culprit));
  }
}

TEST_F(Flags, TracesMayBeLongerOrEmpty) {
  EXPECT_EQ(outputOf({}, {"trace"}), "4\n");
  EXPECT_EQ(outputOf({"-XX:+ShowHiddenFrames"}, {"trace"}), "5\n");
  EXPECT_EQ(outputOf({"-XX:-StackTraceInThrowable"}, {"trace"}), "0\n");
}

TEST_F(Flags, ClassesAndSoftReferentsLiveAsAsked) {
  EXPECT_EQ(outputOf({}, {"class", "soft"}), "false\ntrue\n");
  EXPECT_EQ(outputOf({"-Xnoclassgc", "-XX:SoftRefLRUPolicyMSPerMB=0"}, {"class", "soft"}),
            "true\nfalse\n");
}

TEST_F(Flags, TheTimerEndsAProgramThatHangs) {
  EXPECT_EQ(breve({"-XX:SelfDestructTimer=0.001"}, {"wait"}).status, 255);
}

TEST_F(Flags, CommandsRunAtTheFirstOutOfMemoryError) {
  const Words output = splitLines(outputOf(
      {"-Xmx12m", "-XX:OnOutOfMemoryError=echo %p; echo 100%%", "-XX:OnOutOfMemoryError=echo last"},
      {"pid", "exhaust", "exhaust"}));
  EXPECT_THAT(output,
              ElementsAre(output.at(0), output.at(0), "100%", "last", "survived", "survived"));

  const Outcome exited = breve(
      {"-Xmx12m", "-XX:+ExitOnOutOfMemoryError", "-XX:OnOutOfMemoryError=echo first"}, {"exhaust"});
  EXPECT_EQ(exited.status, 3) << exited;
  EXPECT_EQ(exited.output, "first\n");
}

TEST_F(Flags, ACrashOnRequestLeavesItsReportWhereAsked) {
  const Words crash{"-Xmx12m", "-XX:+CrashOnOutOfMemoryError", "-XX:ErrorFile=crash %p.log"};
  const Outcome outcome = breve(crash + Words{"-XX:OnError=cat crash*"}, {"pid", "exhaust"});
  EXPECT_EQ(outcome.status, 128 + SIGABRT) << outcome;
  EXPECT_THAT(files(), testing::Contains("crash " + splitLines(outcome.output).at(0) + ".log"));
  for (const std::string& report : {outcome.output, outcome.errors}) {
    EXPECT_EQ(firstUnmatched({"OutOfMemoryError: Java heap space", "Flagged::exhaust"}, report),
              std::nullopt);
  }

  const auto before = files();
  const Outcome quiet =
      breve(crash + Words{"-XX:+ErrorFileToStdout", "-XX:-CreateCoredumpOnCrash"}, {"exhaust"});
  EXPECT_EQ(quiet.status, 1) << quiet;
  EXPECT_THAT(quiet.output, HasSubstr("Flagged::exhaust"));
  EXPECT_EQ(quiet.errors, "");
  EXPECT_EQ(files(), before);
}

TEST_F(Flags, LogLinesAreDecoratedInAFixedOrder) {
  Command command = javaCommand(Machine::kBreve, {"-Xlog:gc::tg,p,utc,un,t", "-version"});
  command.environment.emplace_back("TZ=NST3:30");
  const std::string time = R"(\[[-0-9]{10}T[:0-9]{8}\.[0-9]{3})";
  EXPECT_THAT(splitLines(run(command).errors).at(0),
              MatchesRegex(time + "-0330]" + time + R"(\+0000]\[[0-9]+ns]\[[0-9]+]\[gc] heap .*)"));
}

TEST_F(Flags, RestartsKeepTheNewestLogs) {
  writeFile(folder / "gc.log", "first");
  for (const char* heap : {"-Xmx10m", "-Xmx20m"}) outputOf({heap, "-Xloggc:gc.log"}, {});
  EXPECT_EQ(readFile(folder / "gc.log.0"), "first");
  EXPECT_THAT(readFile(folder / "gc.log.1"), HasSubstr("max=10240K"));

  outputOf({"-Xlog:gc:gc.log::filecount=2"}, {});
  EXPECT_THAT(files(), ElementsAre("gc.log", "gc.log.0", "gc.log.1"));
  EXPECT_THAT(readFile(folder / "gc.log.0"), HasSubstr("max=20480K"));
}

TEST_F(Flags, LogsRotateBySize) {
  outputOf({"-Xlog:gc:file=%t.log:none:filesize=1,filecount=11"}, {"collect"});
  EXPECT_EQ(files().size(), 12U);
  EXPECT_THAT(files(), Each(MatchesRegex(R"([-0-9]{10}_[-0-9]{8}\.log(\.[01][0-9])?)")));
  EXPECT_THAT(splitLines(readFile(folder / (*files().begin() + ".00"))),
              ElementsAre(testing::StartsWith("full ")));
}

TEST_F(Flags, ALogThatIsALinkIsAddedTo) {
  writeFile(folder / "target", "earlier\n");
  fs::create_symlink("target", folder / "link");
  outputOf({"-Xlog:gc:link::filesize=1"}, {});
  EXPECT_THAT(files(), ElementsAre("link", "target"));
  EXPECT_THAT(readFile(folder / "target"), MatchesRegex("earlier\n.*heap.*"));
}

}  // namespace
}  // namespace breve::test
