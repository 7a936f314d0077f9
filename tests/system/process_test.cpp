// The VM shares its process with native code, and inherits much from the process that starts it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "tests/harness/machines.h"

namespace breve::test {
namespace {

using testing::HasSubstr;

constexpr const char* kNeighbour = BREVE_TEST_BUILD "/tests/libbreve_test_neighbour.so";
constexpr const char* kUnruly = BREVE_TEST_BUILD "/tests/libbreve_test_unruly.so";
constexpr std::string_view kAllIsWell = "caught 3\nnearest\ncaught 3\nnearest\n";

Command scene(const Words& arguments, const Words& options = {},
              Machine machine = Machine::kBreve) {
  return javaCommand(machine, options + Words{"-cp", classesOf("system"), "Neighbour"} + arguments);
}

Command startedBy(const Words& starter, Command command) {
  command.words = starter + command.words;
  return command;
}

Command withLibjsig(Command command) {
  const std::string preload = "LD_PRELOAD=" BREVE_TEST_JDK "/lib/libjsig.so";
  command.environment.push_back(isEmulated() ? "QEMU_SET_ENV=" + preload : preload);
  return command;
}

void expectOutput(const Command& command, std::string_view output, int status = 0) {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, status) << outcome;
  EXPECT_EQ(outcome.output, output) << outcome;
}

TEST(NativeThreads, RunJavaWhateverTheirSignalMaskAndRounding) {
  expectOutput(scene({"oddThread", kNeighbour}), std::string(kAllIsWell) + "true\n");
}

TEST(FloatMode, IsJavasInJavaAndNativeCodesOwnThere) {
  expectOutput(scene({"rounding", kNeighbour}), "nearest\nnearest\ntrue\n");
}

TEST(CriticalSections, PinTheirArrayAndStallNobody) {
  expectOutput(scene({"pinned", kNeighbour}, {"-Xmx32m"}), "true\n");
}

TEST(Libraries, LoadDespiteUnknownImportsAndLeaveTheFloatModeAlone) {
  expectOutput(scene({"check", kUnruly}), kAllIsWell);
}

TEST(Libraries, FailByNameWhenTheyCallAnUnknownImport) {
  const Outcome outcome = run(scene({"novelty", kUnruly}));
  EXPECT_EQ(outcome.status, 128 + SIGABRT) << outcome;
  EXPECT_THAT(outcome.errors, HasSubstr("JVM_SecondNovelty is not implemented"));
}

TEST(MachineCode, IsNeverWritableWhereItRuns) {
  expectOutput(scene({"maps", kUnruly}), "caught 3\n");
}

TEST(MachineCode, IsMadeWhereTheSystemDeniesWritableCode) {
  if (isEmulated()) GTEST_SKIP();
  const auto runDenied = [](Command command) {
    command.environment.push_back(std::string("LD_PRELOAD=") + kNeighbour);
    command.environment.emplace_back("DENY_WRITE_EXECUTE=1");
    return run(command);
  };
  const Outcome outcome = runDenied(scene({"check", kUnruly}, {"-Xlog:jit"}));
  if (outcome.output.starts_with("unsupported")) GTEST_SKIP();
  EXPECT_EQ(outcome.output, kAllIsWell) << outcome;
  EXPECT_THAT(outcome.errors, HasSubstr("compiled Neighbour::lengthOf"));
  for (const TestJdk& jdk : laterJdks()) {
    const Words upcalls{"--enable-preview", "--enable-native-access=ALL-UNNAMED", "-cp",
                        classesOf(fmt::format("jdk{}", jdk.feature)), "UpcallRounding"};
    const Outcome later = runDenied(javaCommand(Machine::kBreve, upcalls, jdk));
    EXPECT_EQ(later.status, 0) << later;
  }
}

TEST(MachineCode, OfAForkedChildIsItsOwn) {
  expectOutput(scene({"fork", kNeighbour}, {"-XX:TopTier=template"}), "2.0\ncaught 3\n0\n2.0\n");
}

TEST(Signals, MayAllBeBlockedAtTheStart) {
  expectOutput(startedBy({"env", "--block-signal=SEGV,BUS"}, scene({"check"})), kAllIsWell);
}

TEST(Signals, OfTheVmAreNeitherBlockedNorIgnoredInChildren) {
  if (isEmulated()) GTEST_SKIP();
  const Words starter{"env", "--block-signal=SEGV,BUS,HUP,INT,TERM,USR2,WINCH",
                      "--ignore-signal=PIPE,XFSZ,USR2,URG"};
  const auto bit = [](int number) { return uint64_t{1} << (number - 1); };
  uint64_t asked = 0;
  for (const int number :
       {SIGSEGV, SIGBUS, SIGHUP, SIGTERM, SIGUSR2, SIGWINCH, SIGPIPE, SIGXFSZ, SIGURG}) {
    asked |= bit(number);
  }
  for (const Machine machine : {Machine::kBreve, Machine::kHotSpot}) {
    const Outcome outcome = run(startedBy(starter, scene({"child"}, {}, machine)));
    const Words masks = splitLines(outcome.output);
    ASSERT_EQ(masks.size(), 2) << outcome;
    EXPECT_EQ(std::stoull(masks[0]) & asked, bit(SIGWINCH)) << outcome;
    EXPECT_EQ(std::stoull(masks[1]) & asked & ~bit(SIGHUP), bit(SIGURG)) << outcome;
  }
}

TEST(Signals, AreChainedThroughLibjsig) {
  expectOutput(withLibjsig(scene({"ownHandler", kNeighbour})), "caught 3\n");
}

TEST(Signals, StillEndACrashUnderLibjsig) {
  const Outcome outcome = run(withLibjsig(scene({"novelty", kUnruly})));
  EXPECT_EQ(outcome.status, 128 + SIGABRT) << outcome;
}

TEST(Exit, StopsJavaThreadsBeforeHandlersThatUseJniAndJoinThreads) {
  for (const char* way : {"exit", "halt"}) {
    expectOutput(scene({way, kNeighbour}), "detached, 0 calls since\n", 4);
  }
}

TEST(Descriptors, AreLimitedOnlyByTheHardLimit) {
  const Words starter{"sh", "-c", R"(ulimit -Sn 100 && exec "$@")", "sh"};
  expectOutput(startedBy(starter, scene({"files"})), "");
}

#ifdef __x86_64__
// The C library is told to hide the instructions, as an older CPU would.
TEST(OldCpus, GetNoInstructionThatTheyLack) {
  Command command = scene({"count"}, {"-Xshare:off", "-XX:PrintCode=Neighbour::countAndRound"});
  command.environment.emplace_back("GLIBC_TUNABLES=glibc.cpu.hwcaps=-POPCNT,-SSE4_1,-SSE4_2");
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.output, "2.0\n") << outcome;
  EXPECT_THAT(outcome.errors, HasSubstr("cvtsd2si"));
  EXPECT_THAT(outcome.errors, testing::Not(testing::ContainsRegex("popcnt|roundsd")));
}
#endif

// mlockall fills every accessible mapping.
TEST(Mappings, AreNotAccessibleFarBeyondTheHeapsNeeds) {
  if (isEmulated()) GTEST_SKIP();
  const Outcome outcome = run(scene({"status"}, {"-Xmx64m"}));
  const size_t field = outcome.output.find("VmData:");
  ASSERT_NE(field, std::string::npos) << outcome;
  const size_t kibibytes = std::stoull(outcome.output.substr(field + sizeof("VmData:")));
  EXPECT_LT(kibibytes, 1536 * 1024);
}

TEST(AgentManifests, NeedNoLastLineEnd) {
  const ScratchFolder folder;
  writeFile(folder / "META-INF/MANIFEST.MF", "Manifest-Version: 1.0\r\nPremain-Class: Neighbour");
  const Outcome made =
      run({.words = {jdkTool("jar"), "cfM", "agent.jar", "META-INF"}, .folder = folder.path()});
  ASSERT_EQ(made.status, 0) << made;
  expectOutput(scene({"count"}, {"-javaagent:" + folder / "agent.jar=started"}), "started\n2.0\n");
}

TEST(Jni, FindsAFieldBehindOneOfTheOtherKind) {
  expectOutput(scene({"fields", kNeighbour}), "2 1\n2 3\n4 3\n");
}

TEST(Jni, MakesNoReferenceOfANumber) {
  expectOutput(scene({"misread", kNeighbour}, {"-XX:+VerifyHeap"}), "");
  expectOutput(scene({"store", kNeighbour}), "refused\nnull\n");
  expectOutput(scene({"arrays", kNeighbour}), "refused\nrefused\nrefused\ndone\n");
}

}  // namespace
}  // namespace breve::test
