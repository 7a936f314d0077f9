// What a program drops gives its native memory back, and -XX:MaxMetaspaceSize means what it means
// on HotSpot.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/harness/machines.h"

namespace breve::test {
namespace {

class Leaks : public testing::Test {
 protected:
  void SetUp() override {
    if (isEmulated()) GTEST_SKIP() << "the memory would be the emulator's, and HotSpot is slow";
  }

  static Outcome runProgram(Machine machine, const Words& options, const Words& program,
                            const TestJdk& jdk = {}) {
    return run(javaCommand(machine, options + Words{"-cp", classesOf("system")} + program, jdk));
  }

  // So many rounds would take over 250 MiB if nothing were freed.
  static void expectBoundedGrowth(const std::string& what, int rounds) {
    constexpr int kMostMiB = 150;
    const Outcome outcome =
        runProgram(Machine::kBreve, {"-Xmx32m"}, {"Churn", what, std::to_string(rounds)});
    ASSERT_EQ(outcome.status, 0) << outcome;
    EXPECT_LT(std::stoi(outcome.output), kMostMiB) << outcome;
  }
};

TEST_F(Leaks, LoadersThatOnlyDelegated) { expectBoundedGrowth("idle-loaders", 500'000); }
TEST_F(Leaks, LoadersThatOnlyInitiated) { expectBoundedGrowth("initiating-loaders", 400'000); }
TEST_F(Leaks, LoadersWhoseClassWasRefused) { expectBoundedGrowth("refusing-loaders", 150'000); }
TEST_F(Leaks, ModuleLayers) { expectBoundedGrowth("layers", 6'000); }

TEST_F(Leaks, TheMetaspaceLimitHoldsAtLeastAsManyClassesAsOnHotSpot) {
  std::vector<TestJdk> jdks = laterJdks();
  jdks.emplace_back();
  for (const TestJdk& jdk : jdks) {
    for (const char* kind : {"loaders", "hidden", "large"}) {
      const auto classesHeld = [&](Machine machine, const Words& options) {
        const Outcome outcome = runProgram(machine, options + Words{"-XX:MaxMetaspaceSize=4m"},
                                           {"ClassCount", kind}, jdk);
        EXPECT_THAT(outcome.output, testing::EndsWith(" Metaspace\n")) << outcome;
        return std::stoi(outcome.output);
      };
      SCOPED_TRACE(fmt::format("{} on JDK {}", kind, jdk.feature));
      const int onHotSpot = classesHeld(Machine::kHotSpot, {"-XX:+UseSerialGC"});
      const int held = classesHeld(Machine::kBreve, {});
      EXPECT_GE(held, onHotSpot);
      EXPECT_LE(held, 3 * onHotSpot);
      EXPECT_NEAR(classesHeld(Machine::kBreve, {"-Xshare:off"}), held, held / 20.0);
    }
  }
}

}  // namespace
}  // namespace breve::test
