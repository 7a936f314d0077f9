// What becomes hot after the code cache has filled up is still compiled.
#include <gmock/gmock.h>

#include "tests/harness/machines.h"

namespace breve::test {
namespace {

// The program ends only once its last method has reached `tier`. Returns the log.
std::string crowd(const std::string& classes, const std::string& tier, const Words& options = {}) {
  const ScratchFolder folder;
  const std::string log = folder / "log";
  // If its caller were optimized first and inlined it, the method would never get hot.
  const Outcome outcome = run(javaCommand(
      Machine::kBreve,
      options + Words{"-XX:CompileCommand=dontinline,Crowd::latecomer",
                      "-XX:ReservedCodeCacheSize=1m", "-Xlog:jit,gc:file=" + log + "::filecount=0",
                      "--add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED", "-cp",
                      classesOf("system"), "Crowd", classes, log,
                      "compiled Crowd::latecomer.* tier=" + tier}));
  EXPECT_EQ(outcome.status, 0) << outcome;
  return readFile(log);
}

TEST(FullCodeCache, HasDeadClassesUnloaded) {
  EXPECT_THAT(crowd("drop", "optimizer"), testing::HasSubstr("Code Cache Full"));
}

TEST(FullCodeCache, EvictsTheCodeOfLiveClasses) {
  EXPECT_THAT(crowd("keep", "optimizer"), testing::HasSubstr("the code cache is full"));
  crowd("keep", "optimizer", {"-XX:-BackgroundCompilation"});
  crowd("keep", "template", {"-XX:TopTier=template"});
}

}  // namespace
}  // namespace breve::test
