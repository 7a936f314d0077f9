// A crash leaves a report, and a status that says so.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/harness/expectations.h"
#include "tests/harness/machines.h"

namespace breve::test {
namespace {

constexpr const char* kLibrary = BREVE_TEST_BUILD "/tests/libbreve_test_crashes.so";

void expectReport(const Words& options, const std::string& way, const Words& lines) {
  const Outcome outcome =
      run(javaCommand(Machine::kBreve, options + Words{"-Xshare:off", "-cp", classesOf("system"),
                                                       "Crasher", way, kLibrary}));
  EXPECT_EQ(outcome.status, 128 + SIGABRT) << outcome;
  EXPECT_EQ(firstUnmatched(lines, outcome.errors), std::nullopt) << outcome;
}

TEST(Crash, InTheVm) {
  expectReport({"-Xint"}, "store",
               {"crashed with SIGSEGV at address 0x28", "In .*libjvm.so", "Code around",
                "^=>\t[0-9a-f]{2} ", "\\+0 +(mov|str)", "Native frames", "libjvm.so", "Java frames",
                "Crasher::poke \\(line 21", "Crasher::main"});
}

TEST(Crash, WithoutTheDecoder) {
  if (isEmulated()) GTEST_SKIP() << "the emulator sets the library path";
  const ScratchFolder folder;
  for (const char* decoder : {"libZydis.so.4.0", "libcapstone.so.4"})
    writeFile(folder / decoder, "");
  Command command =
      javaCommand(Machine::kBreve, {"-cp", classesOf("system"), "Crasher", "jump", kLibrary});
  command.environment.push_back("LD_LIBRARY_PATH=" + folder.path().string());
  const Outcome outcome = run(command);
  EXPECT_EQ(firstUnmatched({"Code around", "needs the package", "Crasher::main"}, outcome.errors),
            std::nullopt)
      << outcome;
}

TEST(Crash, InOptimizedCode) {
  expectReport({"-XX:+EagerOptimizer", "-XX:-BackgroundCompilation"}, "store",
               {"In Crasher::.*by the optimizer", "\\+0 +(mov|str)", "Native frames", "Java frames",
                "Crasher::main"});
}

TEST(Crash, AtAnAddressThatHoldsNoCode) {
  expectReport({}, "jump", {"Code around 0x18", "Crasher::jump \\(native", "Crasher::main"});
}

TEST(Crash, WhenNativeCodeOverflowsItsStack) {
  expectReport({}, "overflow",
               {"In .*Java_Crasher_descend", "Native frames", "Crasher::descend \\(native"});
}

}  // namespace
}  // namespace breve::test
