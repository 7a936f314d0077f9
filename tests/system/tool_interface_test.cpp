// The parts of JVMTI that only a native agent reaches. Each case is a method of
// tests/service/Observing.java, which checks itself.
#include <gtest/gtest.h>

#include "tests/harness/machines.h"

namespace breve::test {
namespace {

void expectToPass(const std::string& name, const Words& options = {}, const TestJdk& jdk = {}) {
  const Words program = {"-agentpath:" BREVE_TEST_BUILD "/java/libbreve_test_observer.so=" + name,
                         "-cp", classesOf("service"), "Observing", name};
  const Outcome outcome = run(javaCommand(Machine::kBreve, options + program, jdk));
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.output, "") << outcome;
}

TEST(ToolInterface, TakesStacksInASignalHandler) {
  for (const char* tier : {"-Xint", "-XX:TopTier=template", "-XX:-BackgroundCompilation"})
    expectToPass("samples", {tier});
}

TEST(ToolInterface, TagsAndWalksTheHeap) {
  expectToPass("tags", {"-Xcheck:jni"});
  expectToPass("tags", {"-XX:+StressGC"});
}

TEST(ToolInterface, StepsThroughWideInstructions) { expectToPass("wideInstructions"); }

TEST(ToolInterface, TellsOfVirtualThreads) {
  if (laterJdks().empty()) GTEST_SKIP() << "no JDK with virtual threads is installed";
  for (const TestJdk& jdk : laterJdks()) expectToPass("virtualThreads", {"-Xcheck:jni"}, jdk);
}

}  // namespace
}  // namespace breve::test
