// What takes more than one Java program to show: agents, embedding, signals, the installed copy,
// and the verifier's agreement with HotSpot's.
#include <gmock/gmock.h>

#include "tests/harness/expectations.h"
#include "tests/harness/machines.h"

namespace breve::test {
namespace {

using testing::HasSubstr;

std::string programs() { return classesOf("system"); }

Outcome breve(const Words& arguments) { return run(javaCommand(Machine::kBreve, arguments)); }

// Runs another program in the place of the launcher.
Outcome runInstead(const std::string& program, const Words& arguments,
                   const Words& environment = {}) {
  Command command = javaCommand(Machine::kBreve, {});
  command.words.back() = program;
  return run(
      {.words = command.words + arguments, .environment = command.environment + environment});
}

class Agents : public testing::Test {
 protected:
  std::string makeJar(const std::string& manifest) {
    writeFile(folder / "manifest", manifest + "Can-Retransform-Classes: true\n");
    const Outcome outcome =
        run({.words = {jdkTool("jar"), "--create", "--file", folder / "made", "--manifest",
                       folder / "manifest", "-C", programs(), "."}});
    EXPECT_EQ(outcome.status, 0) << outcome;
    std::filesystem::rename(folder / "made", folder / "agént.jar");
    return folder / "agént.jar";
  }

  ScratchFolder folder;
};

TEST_F(Agents, RewriteClassesAsTheyLoadAndLater) {
  const std::string jar =
      makeJar("Premain-Class: Greeter\nBoot-Class-Path: absent boot%20classes\n");
  writeFile(folder / "boot classes/Echo.class", readFile(programs() + "/Echo.class"));
  const Outcome outcome =
      breve({"-XX:+StressGC", "-javaagent:" + jar + "=woven", "Greeter", "Echo"});
  EXPECT_EQ(outcome.output, "woven\nnull\nagain\n") << outcome;
}

TEST_F(Agents, StartFromTheMainJar) {
  const Outcome outcome =
      breve({"-jar", makeJar("Main-Class: Greeter\nLauncher-Agent-Class: Greeter\n")});
  EXPECT_EQ(outcome.output, "inner\nagain\n") << outcome;
}

TEST_F(Agents, StartOnLaterJdks) {
  const std::string jar = makeJar("Premain-Class: Greeter\n");
  for (const TestJdk& jdk : laterJdks()) {
    const Outcome outcome =
        run(javaCommand(Machine::kBreve, {"-javaagent:" + jar + "=later", "Greeter"}, jdk));
    EXPECT_EQ(outcome.output, "later\nagain\n") << outcome;
  }
}

TEST_F(Agents, EndTheProcessIfTheyCannotStart) {
  const auto expectFailure = [](const std::string& jar, const std::string& reason) {
    const Outcome outcome = breve({"-javaagent:" + jar, "-cp", programs(), "Echo"});
    EXPECT_EQ(outcome.status, 1) << outcome;
    EXPECT_THAT(outcome.errors, HasSubstr(reason)) << outcome;
    EXPECT_EQ(outcome.output, "") << outcome;
  };
  expectFailure("absent.jar", "agent absent.jar failed to start");
  expectFailure(makeJar("Premain-Class: Greeter\n"), "no options");
  expectFailure(makeJar(""), "Premain-Class");
}

Outcome embed(const std::string& method, const Words& options = {}) {
  return runInstead(BREVE_TEST_BUILD "/bin/breve_test_embedder",
                    Words{method, "-Djava.class.path=" + programs()} + options);
}

TEST(Embedding, RunsShutdownHooksWhenTheVmIsDestroyed) {
  const Outcome outcome = embed("finish");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.output, "Breve\nhook\n") << outcome;
}

TEST(Embedding, CallsTheHooks) {
  const Outcome exited = embed("exit");
  EXPECT_EQ(exited.status, 5) << exited;
  EXPECT_EQ(exited.output, "exit 5\n");
  EXPECT_THAT(embed("finish", {"-Xunheard"}).output, HasSubstr("printed: Unrecognized option"));
  EXPECT_EQ(embed("fatal").status, 77);
}

TEST(ReflectiveCalls, NeedNoMethodHandles) {
  for (const TestJdk& jdk : laterJdks()) {
    const Outcome outcome =
        run(javaCommand(Machine::kBreve, {"-Xlog:class", "-cp", programs(), "Seasons"}, jdk));
    EXPECT_EQ(outcome.output, "[SPRING, AUTUMN]\n") << outcome;
    EXPECT_THAT(outcome.errors, testing::Not(HasSubstr("MethodHandleAccessorFactory")));
  }
}

TEST(Metadata, RunsOutWithAnErrorOrAnExit) {
  const Words hoarder{"-XX:MaxMetaspaceSize=12m", "-cp", programs(), "Hoarder"};
  EXPECT_EQ(breve(hoarder).status, 9);
  const Outcome outcome = breve(Words{"-XX:+ExitOnOutOfMemoryError"} + hoarder);
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(outcome.errors, HasSubstr("OutOfMemoryError: Metaspace"));
}

// An emulated process cannot start another, and HotSpot is slow there.
class Unemulated : public testing::Test {
 protected:
  void SetUp() override {
    if (isEmulated()) GTEST_SKIP();
  }
};

TEST_F(Unemulated, SigquitShowsLocksAndDeadlocks) {
  const Outcome outcome = breve({"-cp", programs(), "Deadlocked"});
  EXPECT_EQ(
      firstUnmatched({"^\"one\"", "BLOCKED", "at Deadlocked.cross", "waiting to lock .*a \\[I",
                      "locked .*a java.lang.String", "at Deadlocked.lambda",
                      "Found one Java-level deadlock", "held by \"two\"", "held by \"one\""},
                     outcome.output),
      std::nullopt)
      << outcome;
}

TEST_F(Unemulated, AnInstalledCopyForksItselfAfterAMove) {
  const ScratchFolder folder;
  const Outcome installed = run(
      {.words = {BREVE_TEST_CMAKE, "--install", BREVE_TEST_BUILD, "--prefix", folder / "first"}});
  ASSERT_EQ(installed.status, 0) << installed;
  for (const char* prepared : {"first/lib/breve/homes", "first/lib/breve/images"}) {
    EXPECT_FALSE(std::filesystem::is_empty(folder / prepared));
  }
  std::filesystem::rename(folder / "first", folder / "mövéd here");
  const Words environment{"XDG_CACHE_HOME=" + folder / "cache"};
  const std::string launcher = folder / "mövéd here/bin/breve";

  const Outcome forked = runInstead(
      launcher, {"-cp", programs(), "Forker", "java", "-server", "-cp", programs(), "Mappings"},
      environment);
  EXPECT_THAT(forked.output, HasSubstr(folder / "mövéd here/lib/breve/libjvm.so")) << forked;
  EXPECT_THAT(forked.output, testing::Not(HasSubstr(BREVE_TEST_BUILD "/lib")));

  const std::string home =
      splitLines(runInstead(launcher, {"--print-home"}, environment).output).at(0);
  EXPECT_THAT(runInstead(home + "/bin/javac", {"-J-showversion", "--version"}, environment).errors,
              HasSubstr("Breve"));
}

TEST_F(Unemulated, JshellRunsAScript) {
  const ScratchFolder folder;
  writeFile(folder / "script", "System.out.println(6 * 7)\n/exit\n");
  const Outcome outcome = breve(
      {"-cp", programs(), "Forker", "jshell", "-J-Djava.util.prefs.userRoot=.", folder / "script"});
  EXPECT_EQ(outcome.output, "Breve\n42\n") << outcome;
}

// `./dev verdicts` does the same for the whole image, or any jars.
TEST_F(Unemulated, VerdictsAreHotSpots) {
  const Words arguments{
      "-Xverify:all", "--add-modules=ALL-SYSTEM", "-cp", programs(), "Verdicts", "java.base",
      "jdk.compiler"};
  const Outcome reference = run(javaCommand(Machine::kHotSpot, arguments));
  ASSERT_GT(splitLines(reference.output).size(), 5000) << reference.errors;
  EXPECT_EQ(splitLines(breve(arguments).output), splitLines(reference.output));
}

}  // namespace
}  // namespace breve::test
