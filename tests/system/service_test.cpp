// Debuggers, agents and the JDK's tools. Each case is a method of a program in tests/service, which
// checks itself.

#include <gtest/gtest.h>

#include "tests/harness/machines.h"
#include "tests/harness/process.h"

namespace breve::test {
namespace {

struct Case {
  const char* program;
  const char* name;
  bool dependsOnTier = true;
};

std::ostream& operator<<(std::ostream& stream, const Case& one) { return stream << one.name; }

class Service : public testing::TestWithParam<Case> {
 protected:
  void SetUp() override {
    if (!isEmulated()) return;
    if (GetParam().program != std::string_view("Redefining"))
      GTEST_SKIP() << "an emulated program cannot start another";
    if (!GetParam().dependsOnTier) GTEST_SKIP() << "nothing here depends on the CPU";
  }

  static void expectToPass(const Words& options, const TestJdk& jdk = {}) {
    const Words program = {"-Djdk.attach.allowAttachSelf=true", "-cp", classesOf("service"),
                           GetParam().program, GetParam().name};
    const Outcome outcome = run(javaCommand(Machine::kBreve, options + program, jdk));
    EXPECT_EQ(outcome.status, 0) << outcome;
  }
};

TEST_P(Service, Passes) {
  expectToPass({});
  if (!GetParam().dependsOnTier) return;
  expectToPass({"-XX:TopTier=template"});
  expectToPass({"-XX:-BackgroundCompilation"});
}

TEST_P(Service, PassesOnLaterJdks) {
  for (const TestJdk& jdk : laterJdks()) expectToPass({}, jdk);
}

INSTANTIATE_TEST_SUITE_P(
    , Service,
    testing::Values(
        Case{"Debugging", "steps"}, Case{"Debugging", "compiledFrames"},
        Case{"Debugging", "earlyEnds"}, Case{"Debugging", "fieldsAndExceptions"},
        Case{"Debugging", "addedMethods"}, Case{"Redefining", "runningCallers"},
        Case{"Redefining", "oldFrames"}, Case{"Redefining", "oldVersionsAreFreed", false},
        Case{"Redefining", "refusals", false}, Case{"Redefining", "events", false},
        Case{"Operating", "commands", false}, Case{"Operating", "heapDumps", false},
        Case{"Operating", "killedProcess", false}, Case{"Operating", "recordings", false},
        Case{"Operating", "recordingFromTheStart", false}, Case{"Operating", "fullDisk", false},
        Case{"Operating", "eventsAloneDoNotStartTheRecorder", false},
        Case{"Recordings", "ownEvents"}, Case{"Recordings", "rotation", false},
        Case{"Recordings", "memoryKeepsTheNewest", false}, Case{"Recordings", "vmEvents", false},
        Case{"Recordings", "streams", false}, Case{"Recordings", "unloading", false},
        Case{"Recordings", "virtualThreads", false}),
    testing::PrintToStringParamName());

}  // namespace
}  // namespace breve::test
