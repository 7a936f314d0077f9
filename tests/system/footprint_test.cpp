// How much memory and address space the heap takes, as the system counts them.
#include <gmock/gmock.h>

#include "tests/harness/machines.h"

namespace breve::test {
namespace {

class Footprint : public testing::Test {
 protected:
  void SetUp() override {
    if (isEmulated()) GTEST_SKIP() << "the figures would be the emulator's";
  }

  // In MiB.
  static int measure(const std::string& scene, const Words& options, const Words& starter = {}) {
    Command command = javaCommand(Machine::kBreve,
                                  options + Words{"-cp", classesOf("system"), "Footprint", scene});
    command.words = starter + command.words;
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0) << outcome;
    return std::stoi(outcome.output);
  }
};

TEST_F(Footprint, StaysNearTheLimit) {
  for (const char* scene : {"batches", "splinters"})
    EXPECT_LT(measure(scene, {"-Xms256m", "-Xmx256m"}), 256 + 90) << scene;
}

TEST_F(Footprint, LargeArraysDoNotOutrunTheCycles) {
  EXPECT_LT(measure("largeTables", {"-Xmx4g"}), 300);
}

TEST_F(Footprint, ShrinksWhileTheProgramIdles) { EXPECT_LE(measure("idle", {"-Xmx1g"}), 100); }

TEST_F(Footprint, AHeapMayBeFarLargerThanTheLeastShiftReaches) {
  for (const char* mode :
       {"-Xmixed", "-Xint", "-Xcomp", "-XX:+EagerOptimizer", "-XX:+VerifyHeap"}) {
    const Outcome outcome = run(
        javaCommand(Machine::kBreve, {mode, "-Xmx300g", "-cp", classesOf("system"), "LargeHeap"}));
    EXPECT_EQ(outcome.output, "272\n") << outcome;
  }
}

TEST_F(Footprint, OnlyWhatIsUsedIsWritable) {
  EXPECT_LT(measure("data", {"-Xmx20g"}, {"prlimit", "--data=500000000"}), 400);
}

TEST_F(Footprint, TheHeapTakesFewAddressesWhereTheyAreScarce) {
  EXPECT_GT(measure("data", {"-Xmx4g"}, {"prlimit", "--as=6500000000"}), 0);
}

}  // namespace
}  // namespace breve::test
