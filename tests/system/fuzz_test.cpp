// A few seeds of the differential fuzzer in tests/fuzz, which itself runs on this machine's JDK.
#include <gmock/gmock.h>

#include "tests/harness/machines.h"

namespace breve::test {
namespace {

using testing::HasSubstr;

Outcome fuzz(const Words& arguments, const Words& breveOptions = {}) {
  Command command = javaCommand(Machine::kBreve, breveOptions);
  command.words = Words{jdkTool("java"),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "--add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED",
                        "-cp",
                        classesOf("fuzz")} +
                  arguments + command.words;
  return run(command);
}

TEST(Fuzzer, FindsNoDifference) {
  const Outcome outcome =
      isEmulated() ? fuzz({"-Dmodes=eager,studies/4,deopt/4,far/4", "fuzz.Fuzz", "1", "24"})
                   : fuzz({"fuzz.Fuzz", "1", "24"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.output, HasSubstr("24 programs (12 from source), 0 differ"));
  if (isEmulated()) return;
  EXPECT_THAT(
      outcome.output,
      testing::ContainsRegex("agent .* [1-9][0-9]+ redefinitions, [1-9][0-9]+ breakpoints hit, "
                             "[1-9][0-9]* suspensions, [1-9][0-9]+ locals read"));
}

TEST(Fuzzer, FindsNoDifferenceInMutants) {
  const Outcome outcome = fuzz({"-Dmodes=eager", "-Dmutants=10", "fuzz.Fuzz", "1", "6"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.output,
              testing::ContainsRegex("mutants, of which the verifier accepted [1-9]"));
}

// Programs digest the traces of some exceptions, so a machine that cuts those short differs.
TEST(Fuzzer, ReducesADifference) {
  if (isEmulated()) GTEST_SKIP() << "it does not depend on the CPU";
  const Outcome outcome =
      fuzz({"-Dmodes=int", "fuzz.Fuzz", "5", "1"}, {"-XX:MaxJavaStackTraceDepth=1"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.output, testing::ContainsRegex("kept [0-9] of its [0-9]{2,} parts"));
}

}  // namespace
}  // namespace breve::test
