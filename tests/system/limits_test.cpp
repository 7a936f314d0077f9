// Where a resource runs out, the program gets a Java error or goes on more slowly.
#include <gmock/gmock.h>

#include "tests/harness/machines.h"

namespace breve::test {
namespace {

using testing::HasSubstr;

class Limits : public testing::Test {
 protected:
  void SetUp() override {
    if (isEmulated()) GTEST_SKIP() << "the caps would be the emulator's";
  }

  static Outcome glutton(const std::string& cap, const std::string& what, const Words& options) {
    Command command =
        javaCommand(Machine::kBreve, options + Words{"-cp", classesOf("system"), "Glutton", what});
    command.words = Words{"prlimit", cap} + command.words;
    return run(command);
  }

  static Outcome expectToGoOn(const std::string& cap, const std::string& what,
                              const std::string& error, const Words& options = {}) {
    Outcome outcome = glutton(cap, what, options);
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_THAT(outcome.output, testing::AllOf(HasSubstr(error), testing::EndsWith("571583\n")))
        << outcome;
    return outcome;
  }
};

TEST_F(Limits, FileDescriptors) { expectToGoOn("--nofile=24", "files", "Too many open files"); }

TEST_F(Limits, TheHeapFitsCappedMemory) {
  for (const char* cap : {"--as=4000000000", "--data=4000000000"})
    expectToGoOn(cap, "heap", "OutOfMemoryError: Java heap space");
}

TEST_F(Limits, Threads) {
  expectToGoOn("--as=4000000000", "threads", "OutOfMemoryError: unable to create native thread");
}

TEST_F(Limits, TooFewAddressesAreRefusedAtTheStart) {
  for (const char* cap : {"--as=300000000", "--as=900000000"}) {
    const Outcome outcome = glutton(cap, "nothing", {});
    EXPECT_EQ(outcome.status, 1) << outcome;
    EXPECT_THAT(outcome.errors, HasSubstr("ulimit -v"));
  }
}

TEST_F(Limits, EachAddressLimitIsEitherRefusedOrEnough) {
  constexpr size_t kFirstEnough = 6040;
  for (size_t mebibytes = 5600; mebibytes < 6400; mebibytes += 40) {
    const Outcome outcome =
        glutton("--as=" + std::to_string(mebibytes << 20), "nothing", {"-Xmx4g"});
    EXPECT_EQ(outcome.status, mebibytes < kFirstEnough ? 1 : 0) << outcome;
    EXPECT_EQ(outcome.errors.find("ulimit -v") != std::string::npos, mebibytes < kFirstEnough);
  }
}

TEST_F(Limits, AFullCodeCache) {
  for (const char* mode : {"-Xmixed", "-Xcomp", "-XX:+StressDeopt"}) {
    const Outcome outcome = expectToGoOn("--core=0", "nothing", "",
                                         {mode, "-XX:ReservedCodeCacheSize=128k", "-Xlog:jit"});
    EXPECT_THAT(outcome.errors, HasSubstr("the code cache is full"));
  }
}

}  // namespace
}  // namespace breve::test
