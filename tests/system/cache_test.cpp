// The cache between runs never changes what a program does, whatever has happened since it was
// left.
#include <gmock/gmock.h>

#include "tests/harness/machines.h"

namespace breve::test {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kWarmStart = "used the module graph";

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
  for (size_t at = text.find(old); at != std::string::npos;
       at = text.find(old, at + fresh.size())) {
    text.replace(at, old.size(), fresh);
  }
  return text;
}

class Cache : public testing::Test {
 protected:
  // Runs save the boot classes in the installation, so each test has one of its own.
  Cache() {
    fs::copy(classesOf("system"), folder / "classes");
    for (const char* file : {"bin/breve", "lib/breve/libjvm.so"}) {
      fs::create_directories((folder.path() / file).parent_path());
      fs::copy_file(fs::path(BREVE_TEST_BUILD) / file, folder / file);
    }
  }

  // Even root cannot make a folder where a file is.
  void sealInstallation() const {
    for (const char* name : {"lib/breve/images", "lib/breve/homes"}) writeFile(folder / name, "");
  }

  Command command(const Words& arguments, const Words& environment = {}) const {
    Command made = javaCommand(Machine::kBreve, {});
    made.words.back() = folder / "bin/breve";
    made.words = made.words + arguments;
    made.environment = made.environment +
                       Words{"XDG_CACHE_HOME=" + (folder / "caches"), "XDG_DATA_HOME",
                             "HOME=" + (folder / "user")} +
                       environment;
    made.folder = folder.path();
    return made;
  }

  // A later -cp overrides this one.
  Outcome java(const Words& arguments, const Words& environment = {}) const {
    return run(command(Words{"-Xlog:cache", "-cp", folder / "classes"} + arguments, environment));
  }

  // Returns the log.
  std::string expectPets(const std::string& sound, const Words& arguments = {"Pets"},
                         const Words& environment = {}) const {
    const Outcome outcome = java(arguments, environment);
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_EQ(outcome.output, sound + "\n") << outcome;
    return outcome.errors;
  }

  // Leaves the file's size and time as they were.
  void edit(const std::string& name, const std::string& old, const std::string& fresh) const {
    const fs::path file = folder / name;
    const auto time = fs::last_write_time(file);
    ASSERT_THAT(readFile(file), HasSubstr(old));
    writeFile(file, replaced(readFile(file), old, fresh));
    fs::last_write_time(file, time);
  }

  std::vector<fs::path> entries() const {
    return {fs::directory_iterator(folder / "caches/breve/entries"), {}};
  }

  std::vector<fs::path> images() const {
    return {fs::directory_iterator(folder / "lib/breve/images"), {}};
  }

  ScratchFolder folder;
};

TEST_F(Cache, TheSecondRunUsesWhatTheFirstSaved) {
  EXPECT_THAT(expectPets("meow"), Not(HasSubstr(kWarmStart)));
  const std::string log = expectPets("meow");
  for (const char* line :
       {kWarmStart, "read boot-", "read classes-", "4 restored", "4 recalled, 0 verified"}) {
    EXPECT_THAT(log, HasSubstr(line));
  }
  EXPECT_THAT(log, Not(ContainsRegex("saved (boot|modules|classes)")));
}

TEST_F(Cache, CompilesSoonerWhatWasHotUnlessOptionsChooseTheTier) {
  const auto compilesVoice = [&](const Words& options, const std::string& calls) {
    const std::string log = java(options + Words{"-Xlog:jit", "-Dcalls=" + calls, "Pets"}).errors;
    return log.find("compiled Pets$Voice::sound") != std::string::npos;
  };
  EXPECT_FALSE(compilesVoice({}, "30"));
  EXPECT_TRUE(compilesVoice({}, "500"));
  EXPECT_TRUE(compilesVoice({}, "30"));
  EXPECT_FALSE(compilesVoice({"-XX:TopTier=template"}, "30"));
  edit("classes/Pets$Voice.class", "meow", "woof");
  EXPECT_FALSE(compilesVoice({}, "30"));
}

TEST_F(Cache, AnAgentSeesAndRewritesClassesThatWereSaved) {
  expectPets("meow");
  writeFile(folder / "manifest", "Premain-Class: Pets$Trainer\n");
  ASSERT_EQ(
      run({.words = {jdkTool("jar"), "cfm", folder / "agent.jar", folder / "manifest"}}).status, 0);
  expectPets("woof", {"-javaagent:agent.jar=meow,woof", "Pets"});
  EXPECT_THAT(java({"-javaagent:agent.jar=sound,so;nd", "Pets"}).errors,
              HasSubstr("ClassFormatError"));
  expectPets("meow");
}

TEST_F(Cache, LinksASavedClassAgainWhenItsSupertypeIsPatched) {
  expectPets("meow");
  const std::string modules = BREVE_TEST_JDK "/lib/modules";
  ASSERT_EQ(run({.words = {jdkTool("jimage"), "extract", "--dir", folder / "patch", "--include",
                           "regex:.*/AbstractCollection.class", modules}})
                .status,
            0);
  const std::string log =
      expectPets("true", {"--patch-module=java.base=patch/java.base", "-Xlog:class", "Lineage"});
  EXPECT_THAT(log, HasSubstr("read boot-"));
  EXPECT_THAT(log, ContainsRegex("AbstractCollection.*patch/java.base"));
}

TEST_F(Cache, KeepsTheClassesThatFlightRecorderHasRewritten) {
  if (isEmulated()) GTEST_SKIP() << "nothing here depends on the CPU";
  const char* events = "noted\nwritten 7";
  EXPECT_THAT(expectPets(events, {"RecordedFiles"}), HasSubstr("saved instrumented-"));
  const std::string log = expectPets(events, {"RecordedFiles"});
  EXPECT_THAT(log, HasSubstr("read instrumented-"));
  EXPECT_THAT(log, Not(HasSubstr("saved instrumented-")));
  EXPECT_THAT(expectPets(events, {"--patch-module", "jdk.jfr=nowhere", "RecordedFiles"}),
              Not(HasSubstr("instrumented-")));
}

TEST_F(Cache, ASavedClassStillNeedsPreviewFeaturesEnabled) {
  const std::string version("\xBE\0\0\0\x3D", 5);
  edit("classes/Pets$Voice.class", version, std::string("\xBE\xFF\xFF\0\x3D", 5));
  expectPets("meow", {"--enable-preview", "Pets"});
  EXPECT_THAT(java({"Pets"}).errors, HasSubstr("Preview features are not enabled"));
}

TEST_F(Cache, TheSavedModuleSystemIsLikeANewOne) {
  const Outcome fresh = java({"-Xshare:off", "Surroundings", "modules"});
  EXPECT_THAT(fresh.output, testing::EndsWith("true\ntrue\ntrue\ntrue\nnot exported\n")) << fresh;
  expectPets("meow", {"-XX:+StressGC", "Pets"});
  EXPECT_THAT(expectPets("meow", {"-XX:+StressGC", "-XX:+VerifyHeap", "-esa", "Pets"}),
              HasSubstr(kWarmStart));
  EXPECT_EQ(java({"Surroundings", "modules"}).output, fresh.output);
}

TEST_F(Cache, WhatBelongsToOneRunIsFreshAndIsNotSaved) {
  const Outcome first = java({"-Dgreeting=secret-property", "-Duser.language=fr", "Surroundings"},
                             {"GREETING=secret-variable", "TZ=UTC"});
  for (const fs::path& entry : entries()) {
    EXPECT_THAT(readFile(entry), Not(HasSubstr("secret-")));
    EXPECT_THAT(readFile(entry), Not(HasSubstr(folder.path().filename().native())));
  }
  writeFile(folder / "other/resource", "");
  Command second = command(
      {"-Xlog:cache", "-Dgreeting=b", "-Duser.language=de", "-cp", ".:../classes", "Surroundings"},
      {"GREETING=c", "TZ=Asia/Tokyo"});
  second.folder = folder / "other";
  const Outcome outcome = run(second);
  EXPECT_THAT(outcome.errors, HasSubstr(kWarmStart));
  ASSERT_THAT(outcome.output,
              StartsWith("initialized\nb c\nother\nde Asia/Tokyo\ntrue\nfalse\ntrue\n"));
  EXPECT_NE(splitLines(outcome.output).back(), splitLines(first.output).back());
}

TEST_F(Cache, ModuleOptionsNeitherUseNorLeaveAModuleGraph) {
  const Words options = {"--add-opens=java.base/java.lang=ALL-UNNAMED",
                         "--limit-modules=java.base"};
  for (int round = 0; round < 2; ++round) {
    const Outcome outcome = java(options + Words{"Surroundings"});
    EXPECT_THAT(outcome.output, HasSubstr("\nfalse\ntrue\nfalse\n")) << outcome;
    EXPECT_THAT(outcome.errors,
                HasSubstr("not-used the module graph: the options set jdk.module."));
    EXPECT_THAT(java({"Surroundings"}).output, HasSubstr("\nfalse\nfalse\ntrue\n"));
  }
}

TEST_F(Cache, SeesAClassEditedWithTheSameSizeAndTime) {
  expectPets("meow");
  edit("classes/Pets$Voice.class", "meow", "woof");
  EXPECT_THAT(expectPets("woof"), HasSubstr("3 recalled, 1 verified"));
  edit("classes/Pets$Voice.class", "sound", "so;nd");
  EXPECT_THAT(java({"Pets"}).errors, HasSubstr("java.lang.ClassFormatError"));
}

TEST_F(Cache, VerifiesAnUnchangedClassAgainWhenTheHierarchyHasChanged) {
  expectPets("meow");
  edit("classes/Pets$Cat.class", "Animal", "Violin");
  for (int round = 0; round < 2; ++round) {
    const Outcome outcome = java({"Pets"});
    EXPECT_THAT(outcome.errors,
                HasSubstr("not-used Pets: a class that its verification relied on"));
    EXPECT_THAT(outcome.errors, HasSubstr("java.lang.VerifyError"));
  }
  fs::remove(folder / "classes/Pets$Cat.class");
  EXPECT_THAT(java({"Pets"}).errors, HasSubstr("NoClassDefFoundError: Pets$Cat"));
}

TEST_F(Cache, ARunWithoutVerificationVouchesForNothing) {
  edit("classes/Pets$Cat.class", "Animal", "Violin");
  expectPets("meow", {"-Xverify:none", "Pets"});
  EXPECT_THAT(java({"Pets"}).errors, HasSubstr("java.lang.VerifyError"));
}

TEST_F(Cache, FollowsAReorderedClassPathAndAnUpgradedJar) {
  const auto makeJar = [&] {
    ASSERT_EQ(
        run({.words = {jdkTool("jar"), "cf", folder / "a.jar", "-C", folder / "classes", "."}})
            .status,
        0);
  };
  makeJar();
  edit("classes/Pets$Voice.class", "meow", "woof");
  expectPets("meow", {"-cp", "a.jar:classes", "Pets"});
  expectPets("woof", {"-cp", "classes:a.jar", "Pets"});
  edit("classes/Pets$Voice.class", "woof", "purr");
  makeJar();
  EXPECT_THAT(expectPets("purr", {"-cp", "a.jar", "Pets"}), HasSubstr("3 recalled, 1 verified"));
}

TEST_F(Cache, StartsAfreshWhenTheJdkIsUpgraded) {
  const fs::path jdk = folder / "jdk";
  fs::create_directories(jdk / "lib");
  for (const char* level : {"", "lib"}) {
    for (const fs::path& entry : fs::directory_iterator(fs::path(BREVE_TEST_JDK) / level)) {
      if (entry.filename() != "lib") fs::create_symlink(entry, jdk / level / entry.filename());
    }
  }
  for (const char* name : {"release", "lib/libjli.so"}) {
    fs::remove(jdk / name);
    fs::copy_file(fs::path(BREVE_TEST_JDK) / name, jdk / name);
  }
  const Words environment = {"JAVA_HOME=" + jdk.native()};
  expectPets("meow", {"Pets"}, environment);
  EXPECT_THAT(expectPets("meow", {"Pets"}, environment), HasSubstr(kWarmStart));
  // The same version, size and time.
  const auto time = fs::last_write_time(jdk / "lib/modules");
  fs::remove(jdk / "lib/modules");
  fs::copy_file(BREVE_TEST_JDK "/lib/modules", jdk / "lib/modules");
  fs::last_write_time(jdk / "lib/modules", time);
  EXPECT_THAT(expectPets("meow", {"Pets"}, environment), Not(HasSubstr("] read ")));
}

TEST_F(Cache, RebuildsDamagedEntries) {
  sealInstallation();
  expectPets("meow");
  for (const bool truncates : {true, false}) {
    for (const fs::path& entry : entries()) {
      std::string content = readFile(entry);
      content[content.size() / 2] ^= 1;
      writeFile(entry, truncates ? content.substr(0, content.size() / 2) : content);
    }
    const std::string log = expectPets("meow");
    for (const std::string kind : {"boot", "modules", "classes"}) {
      EXPECT_THAT(log, ContainsRegex(kind + "-[0-9a-f]+: it is damaged"));
    }
    EXPECT_THAT(expectPets("meow"), Not(HasSubstr("damaged")));
  }
}

TEST_F(Cache, KeepsTheBootClassesInTheInstallationAndRebuildsThemThere) {
  expectPets("meow");
  ASSERT_EQ(images().size(), 1);
  fs::remove_all(folder / "caches");
  EXPECT_THAT(expectPets("meow"), HasSubstr("read boot-"));
  const fs::path image = images()[0];
  std::string content = readFile(image);
  content.back() ^= 1;
  fs::remove(image);
  writeFile(image, content);
  EXPECT_THAT(expectPets("meow"), ContainsRegex("boot-[0-9a-f]+: it is damaged"));
  EXPECT_THAT(expectPets("meow"), Not(HasSubstr("not-used")));
}

// The program itself does the harm, and then needs much that it has not used before.
TEST_F(Cache, NothingThatHappensToItHarmsARunningProgram) {
  for (const bool isSealed : {false, true}) {
    if (isSealed) {
      for (const char* name : {"lib/breve/images", "lib/breve/homes"})
        fs::remove_all(folder / name);
      sealInstallation();
    }
    for (const char* harm : {"overwrite", "truncate", "delete"}) {
      expectPets("unharmed", {"Vandal"});
      const std::string log = expectPets("unharmed", {"Vandal", harm, folder / "caches"});
      for (const char* line : {"read boot-", "read modules-", "read classes-"}) {
        EXPECT_THAT(log, HasSubstr(line)) << harm;
      }
    }
  }
}

TEST_F(Cache, TheClassLibraryWorksWhereTheLocaleCannotNameTheUsersFolders) {
  sealInstallation();
  fs::create_directory(folder / "zoë");
  const Outcome outcome = run(command(
      {"-cp", "classes", "Vandal"}, {"HOME=" + folder / "zoë", "XDG_CACHE_HOME", "LC_ALL=POSIX"}));
  EXPECT_EQ(outcome.output + outcome.errors, "unharmed\n") << outcome;
}

TEST_F(Cache, SurvivesRunsThatRaceAndAreKilled) {
  Command race = command({"-cp", "classes", "Pets"});
  race.words =
      Words{"sh", "-c",
            R"(for t in 0.01 0.02 0.03 0.05 60 60; do timeout -s KILL $t "$@" & done; wait)",
            "sh"} +
      race.words;
  EXPECT_THAT(run(race).output, HasSubstr("meow\nmeow\n"));
  expectPets("meow");
  EXPECT_THAT(expectPets("meow"), Not(HasSubstr("not-used")));
}

TEST_F(Cache, ProgramsRunAsUsualWithoutASafePlace) {
  const std::string temporary = "TMPDIR=" + folder.path().native();
  EXPECT_THAT(expectPets("meow", {"Pets"}, {"XDG_CACHE_HOME", "HOME", temporary}),
              HasSubstr("neither XDG_CACHE_HOME nor HOME"));
  EXPECT_THAT(expectPets("meow", {"Pets"}, {"XDG_CACHE_HOME=/dev/null/none", "HOME", temporary}),
              HasSubstr("not a folder of this user's"));
  EXPECT_THAT(expectPets("meow", {"-XX:MaxCacheSize=1k", "Pets"}), HasSubstr("not-saved modules-"));
  expectPets("meow");
  fs::permissions(folder / "caches/breve/entries", fs::perms::all);
  EXPECT_THAT(expectPets("meow"), Not(HasSubstr("] read ")));
}

TEST_F(Cache, CanBeTurnedOffDescribedAndCleared) {
  EXPECT_THAT(expectPets("meow", {"-Xshare:off", "Pets"}), HasSubstr("the cache: -Xshare:off"));
  EXPECT_THAT(run(command({"--cache-info"})).output, HasSubstr("entries: 0\n"));
  expectPets("meow");
  EXPECT_THAT(expectPets("meow", {"-Xshare:off", "Pets"}), Not(HasSubstr("] read ")));
  EXPECT_THAT(run(command({"--cache-info"})).output, HasSubstr("entries: 3\n"));
  EXPECT_EQ(run(command({"--cache-clear"})).status, 0);
  EXPECT_THAT(entries(), testing::IsEmpty());
}

class SavedCode : public Cache {
 protected:
  // Returns whether `speak` was first optimized by restoring it.
  bool expectHeard(const std::string& heard, const Words& arguments = {"Hotspots"}) const {
    const Outcome outcome = java(Words{"-XX:-BackgroundCompilation", "-Xlog:jit"} + arguments);
    EXPECT_EQ(outcome.output, heard + "\n") << outcome;
    EXPECT_THAT(outcome.errors, ContainsRegex("compiled Hotspots::speak[^ ]* tier=optimizer"));
    return testing::Value(outcome.errors,
                          ContainsRegex("Hotspots::speak[^ ]* tier=optimizer reason=saved"));
  }
};

TEST_F(SavedCode, IsUsedAndDeoptimizesAsFreshCodeDoes) {
  EXPECT_FALSE(expectHeard("meow meow meow-1 0"));
  EXPECT_TRUE(expectHeard("meow meow meow-1 0"));
}

TEST_F(SavedCode, IsNotUsedOnceAnInlinedClassIsEdited) {
  expectHeard("meow meow meow-1 0");
  edit("classes/Hotspots$Voice.class", "meow", "woof");
  EXPECT_FALSE(expectHeard("woof woof woof-1 0"));
}

TEST_F(SavedCode, IsNotUsedWhenAFoldedStaticDiffers) {
  expectHeard("meow meow meow-1 0");
  EXPECT_FALSE(expectHeard("ROAR ROAR meow-1 0", {"-Dloud=true", "Hotspots"}));
}

TEST_F(SavedCode, IsNotUsedWhenAMethodHasGainedAnOverride) {
  expectHeard("meow meow meow-1 0");
  EXPECT_FALSE(expectHeard("meow echo meow-1 0", {"Hotspots", "Hotspots$Echo"}));
}

TEST_F(SavedCode, LeavesOutMethodsThatHoldAProgramsValue) {
  const Words arguments = {"-Dpin=123456789", "Hotspots"};
  expectHeard("meow meow meow-1 123456789", arguments);
  const std::string log = java(Words{"-XX:-BackgroundCompilation", "-Xlog:jit"} + arguments).errors;
  EXPECT_THAT(log, ContainsRegex("Hotspots::speak[^ ]* tier=optimizer reason=saved"));
  EXPECT_THAT(log, ContainsRegex("Hotspots::unlock[^ ]* tier=optimizer reason=calls"));
}

}  // namespace
}  // namespace breve::test
