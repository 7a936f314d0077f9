// The command line, as a user meets it. What `java` has too is checked on both machines.
#include <gmock/gmock.h>

#include "tests/harness/expectations.h"
#include "tests/harness/machines.h"

namespace breve::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::string programs() { return classesOf("system"); }
std::string echoClass() { return readFile(programs() + "/Echo.class"); }

void expectSuccess(const Outcome& outcome, const std::string& output) {
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.output, output) << outcome;
}

void expectRefusal(const Outcome& outcome, const Words& messages) {
  EXPECT_EQ(outcome.status, 1) << outcome;
  for (const std::string& message : messages) EXPECT_THAT(outcome.errors, HasSubstr(message));
}

class Launcher : public testing::TestWithParam<Machine> {
 protected:
  Outcome java(const Words& arguments, const Words& environment = {}) {
    Command command = javaCommand(GetParam(), arguments);
    command.environment = command.environment + environment;
    command.folder = folder.path();
    return run(command);
  }

  void makeJar(const std::string& name, const Words& options) {
    Outcome outcome = run({.words = Words{jdkTool("jar"), "--create", "--file", folder / "made"} +
                                    options + Words{"-C", programs(), "."}});
    ASSERT_EQ(outcome.status, 0) << outcome;
    writeFile(folder / name, readFile(folder / "made"));
  }

  Outcome runClassFile(const std::string& content) {
    writeFile(folder / "Echo.class", content);
    return java({"Echo"});
  }

  ScratchFolder folder;
};

TEST_P(Launcher, PassesArgumentsAndProperties) {
  Outcome outcome = java({"-Dgreeting=a=b c", "-cp", programs(), "Echo", "", "x y", "-Xint", "é"});
  expectSuccess(outcome, "[][x y][-Xint][é]a=b c\n");
  EXPECT_EQ(outcome.errors, "");
}

TEST_P(Launcher, FindsClassesByEveryKindOfPath) {
  writeFile(folder / "mes données/Echo.class", echoClass());
  expectSuccess(java({"-cp", "absent:mes données", "Echo", "1"}), "[1]\n");
  expectSuccess(java({"Echo", "2"}, {"CLASSPATH=mes données"}), "[2]\n");
  makeJar("库 lib/a b.jar", {"--main-class", "Echo"});
  expectSuccess(java({"-jar", "库 lib/a b.jar", "3"}), "[3]\n");
  expectSuccess(java({"--class-path", "库 lib/*", "Echo", "4"}), "[4]\n");
}

TEST_P(Launcher, ReadsOptionsFromFilesAndTheEnvironment) {
  writeFile(folder / "options", "# comment\r\n-Dgreeting=\"from file\"\r\nEcho\r\n");
  expectSuccess(java({"-cp", programs(), "@options"}), "from file\n");
  expectSuccess(java({"-cp", programs(), "Echo"}, {"JDK_JAVA_OPTIONS=-Dgreeting=a"}), "a\n");
  expectSuccess(java({"-cp", programs(), "Echo"}, {"JAVA_TOOL_OPTIONS=-Dgreeting=b"}), "b\n");
}

TEST_P(Launcher, AcceptsCommonTuningOptions) {
  expectSuccess(java({"-Xms16m", "-Xmx64m", "-Xss2m", "-XX:+UseSerialGC", "-Xshare:off",
                      "-XX:TieredStopAtLevel=1", "-ea", "-cp", programs(), "Echo"}),
                "\n");
}

TEST_P(Launcher, ReportsAMissingClassOrMethod) {
  expectRefusal(java({"Absent"}), {"Error: Could not find or load main class Absent",
                                   "java.lang.ClassNotFoundException: Absent"});
  expectRefusal(java({"-cp", programs(), "NoMain"}), {"Main method not found in class NoMain"});
  writeFile(folder / "Renamed.class", echoClass());
  expectRefusal(java({"Renamed"}), {"java.lang.NoClassDefFoundError", "wrong name"});
}

TEST_P(Launcher, ReportsABadJar) {
  expectRefusal(java({"-jar", "absent.jar"}), {"Error: Unable to access jarfile absent.jar"});
  makeJar("plain.jar", {});
  expectRefusal(java({"-jar", "plain.jar"}), {"no main manifest attribute, in plain.jar"});
  writeFile(folder / "cut.jar", readFile(folder / "plain.jar").substr(0, 300));
  expectRefusal(java({"-jar", "cut.jar"}), {"Error: Invalid or corrupt jarfile cut.jar"});
}

TEST_P(Launcher, ReportsAMalformedClassFile) {
  const std::string good = echoClass();
  expectRefusal(runClassFile(good.substr(0, good.size() / 2)),
                {"LinkageError occurred while loading main class Echo",
                 "java.lang.ClassFormatError: Truncated class file"});
  expectRefusal(runClassFile("text" + good.substr(4)),
                {"ClassFormatError: Incompatible magic value 1952807028 in class file Echo"});
  expectRefusal(runClassFile(good + "more"),
                {"ClassFormatError: Extra bytes at the end of class file Echo"});
  expectRefusal(runClassFile(std::string(good).replace(7, 1, 1, 99)),
                {"java.lang.UnsupportedClassVersionError", "class file version 99.0"});
}

TEST_P(Launcher, VerifiesApplicationClasses) {
  std::string broken = echoClass();
  size_t lengthOfArguments = broken.find("\x2b\xbe");  // aload_1, arraylength
  ASSERT_NE(lengthOfArguments, std::string::npos);
  broken[lengthOfArguments] = '\x03';  // iconst_0
  expectRefusal(runClassFile(broken), {"java.lang.VerifyError"});
}

TEST_P(Launcher, RefusesBadOptions) {
  expectRefusal(java({"-Xunheard", "Echo"}), {"Unrecognized option: -Xunheard"});
  expectRefusal(java({"-XX:+Unheard", "Echo"}), {"Unrecognized", "Unheard"});
  expectRefusal(java({"-Xmxlots", "Echo"}), {"Invalid", "-Xmxlots"});
  expectRefusal(java({}), {"Usage: "});
}

INSTANTIATE_TEST_SUITE_P(On, Launcher,
                         testing::ValuesIn(isEmulated()
                                               ? std::vector{Machine::kBreve}
                                               : std::vector{Machine::kBreve, Machine::kHotSpot}),
                         [](const auto& info) {
                           return info.param == Machine::kBreve ? "breve" : "hotspot";
                         });

Outcome runOnBreve(const Words& options, const std::string& program) {
  return run(javaCommand(Machine::kBreve, options + Words{"-cp", programs(), program}));
}

TEST(Breve, NamesItselfAndTheClassLibrary) {
  Outcome outcome = run(javaCommand(Machine::kBreve, {"-version"}));
  expectSuccess(outcome, "");
  EXPECT_THAT(outcome.errors, HasSubstr("version \"17"));
  EXPECT_THAT(outcome.errors, HasSubstr("Breve"));
}

TEST(Breve, NeverMapsHotSpot) {
  // To the JDK's launcher, -server asks for HotSpot.
  Outcome outcome = runOnBreve({"-server"}, "Mappings");
  EXPECT_THAT(outcome.output, HasSubstr("/libjvm.so")) << outcome;
  EXPECT_THAT(outcome.output, Not(HasSubstr(BREVE_TEST_JDK "/lib/server/libjvm.so")));
}

TEST(Breve, SaysWhatToInstallWithoutASupportedJdk) {
  ScratchFolder home;
  writeFile(home / "release", "JAVA_VERSION=\"11.0.2\"\n");
  Command command = javaCommand(Machine::kBreve, {"-version"});
  command.environment.push_back("JAVA_HOME=" + home.path().string());
  expectRefusal(run(command), {"JAVA_HOME", "openjdk-17"});
}

TEST(Breve, LogsToStandardErrorOrToAFile) {
  ScratchFolder scratch;
  Outcome toFile = runOnBreve({"-Xlog:jit,ic,gc:file=" + scratch / "é vents.log"}, "Hot");
  expectSuccess(toFile, "15000\n");
  EXPECT_EQ(toFile.errors, "");
  EXPECT_EQ(firstUnmatched({"jit.*Hot::hashes", "ic.*Hot::hashes.*polymorphic", "gc"},
                           readFile(scratch / "é vents.log")),
            std::nullopt);

  Outcome toErrors = runOnBreve({"-Xlog:jit"}, "Hot");
  expectSuccess(toErrors, "15000\n");
  EXPECT_THAT(toErrors.errors, HasSubstr("Hot::hashes"));
  EXPECT_THAT(toErrors.errors, Not(HasSubstr("polymorphic")));
}

TEST(Breve, CompilesWhatTheModeAsksFor) {
  for (const char* option : {"-Xint", "-XX:TopTier=interpreter"}) {
    Outcome outcome = runOnBreve({option, "-Xlog:jit"}, "Hot");
    expectSuccess(outcome, "15000\n");
    EXPECT_EQ(outcome.errors, "");
  }
  EXPECT_THAT(runOnBreve({"-Xlog:jit"}, "Echo").errors, Not(HasSubstr("Echo::main")));
  EXPECT_THAT(runOnBreve({"-Xcomp", "-Xlog:jit"}, "Echo").errors, HasSubstr("Echo::main"));
}

TEST(Breve, ListsMachineCode) {
  Outcome outcome = runOnBreve({"-XX:PrintCode=Hot::hashes"}, "Hot");
  EXPECT_EQ(outcome.status, 0) << outcome;
  std::string listing = outcome.output + outcome.errors;
  EXPECT_THAT(listing, HasSubstr("Hot::hashes"));
  EXPECT_THAT(listing, HasSubstr("invokevirtual"));
  EXPECT_THAT(listing, ContainsRegex("[[:space:]]ret[[:space:]]"));
}

}  // namespace
}  // namespace breve::test
