#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <random>

#include "runtime/installation/home.h"
#include "runtime/installation/home_links.h"

namespace breve::runtime {
namespace {

namespace fs = std::filesystem;

// A JDK, a copy of Breve and a user's folders, all empty shells in one temporary folder.
class InstallationTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = fs::temp_directory_path() / "breve é XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    root_ = fs::canonical(pattern);
    makeJdk("jdk", "17.0.2");
    breve_ = {root_ / "prefix"};
    write(breve_.launcher());
    write(breve_.library());
    fs::create_directories(root_ / "user");
    fs::create_directories(root_ / "tmp");
    setVariable("HOME", root_ / "user");
    setVariable("JAVA_HOME", root_ / "jdk");
    setVariable("XDG_DATA_HOME", "");
    setVariable("LC_ALL", "C.UTF-8");
  }

  void TearDown() override {
    for (const auto& [name, value] : saved_) {
      if (value.empty()) {
        unsetenv(name.c_str());
      } else {
        setenv(name.c_str(), value.c_str(), 1);
      }
    }
    fs::remove_all(root_);
  }

  static void write(const fs::path& file, const std::string& text = "") {
    fs::create_directories(file.parent_path());
    std::ofstream(file) << text;
    fs::permissions(file, fs::perms::owner_all);
  }

  void makeJdk(const std::string& name, const std::string& version) {
    write(root_ / name / "release", "JAVA_VERSION=\"" + version + "\"\r\n");
    for (const char* file : {"bin/java", "bin/javac", "lib/modules", "lib/server/libjvm.so"}) {
      write(root_ / name / file);
    }
  }

  void setVariable(const char* name, const fs::path& value) {
    saved_.try_emplace(name, environmentVariable(name));
    setenv(name, value.c_str(), 1);
  }

  // Even root cannot make a folder where a file is.
  void sealInstallation() const {
    fs::remove_all(breve_.homes());
    write(breve_.homes());
  }

  // The real temporary folder holds all of this test's, so others stand in for it.
  fs::path home() const {
    return findHome(breve_, findJdk(), std::vector{root_ / "tmp", root_ / "user/.cache"});
  }

  // Where the first release kept its homes.
  fs::path makeHomeInCache() const {
    const fs::path made = root_ / "user/.cache/breve" / homeName(findJdk(), breve_.prefix.native());
    fs::create_directories(made.parent_path());
    EXPECT_TRUE(completeHome(made, breve_.prefix, findJdk()));
    return made;
  }

  // Each entry within the folder, and the file that it leads to.
  static std::map<fs::path, fs::path> contentOf(const fs::path& folder) {
    std::map<fs::path, fs::path> content;
    for (const fs::path& entry : fs::recursive_directory_iterator(folder)) {
      content[entry] = fs::canonical(entry);
    }
    return content;
  }

  fs::path root_;
  Installation breve_;
  std::map<std::string, std::string> saved_;
};

TEST_F(InstallationTest, AHomeLeadsToBreveAndToTheClassLibrary) {
  EXPECT_EQ(home().parent_path(), breve_.homes());
  EXPECT_EQ(fs::canonical(home() / "bin/java"), breve_.launcher());
  EXPECT_EQ(fs::canonical(home() / "bin/javac"), breve_.launcher());
  EXPECT_EQ(fs::canonical(home() / "lib/server/libjvm.so"), breve_.library());
  EXPECT_EQ(fs::canonical(home() / "lib/modules"), root_ / "jdk/lib/modules");
  EXPECT_FALSE(fs::exists(home() / "bin/jshell"));
}

TEST_F(InstallationTest, AHomeServesAsJavaHomeAndOnThePath) {
  sealInstallation();
  const fs::path first = home();
  setVariable("JAVA_HOME", first);
  setVariable("HOME", root_ / "tmp");
  EXPECT_EQ(findJdk().root, root_ / "jdk");
  EXPECT_EQ(home(), first);
  setVariable("JAVA_HOME", "");
  setVariable("PATH", first / "bin");
  EXPECT_EQ(findJdk().root, root_ / "jdk");
}

TEST_F(InstallationTest, AnotherCopyOfBreveGetsAHomeOfItsOwn) {
  setVariable("JAVA_HOME", home());
  breve_ = {root_ / "other"};
  write(breve_.launcher());
  EXPECT_EQ(fs::canonical(home() / "bin/java"), breve_.launcher());
}

TEST_F(InstallationTest, TheInstallationsHomeMovesWithIt) {
  const fs::path name = home().filename();
  fs::rename(breve_.prefix, root_ / "moved");
  breve_ = {root_ / "moved"};
  EXPECT_EQ(fs::canonical(breve_.homes() / name / "bin/java"), breve_.launcher());
  EXPECT_EQ(fs::canonical(breve_.homes() / name / "lib/server/libjvm.so"), breve_.library());
  EXPECT_EQ(home(), breve_.homes() / name);
}

TEST_F(InstallationTest, AllUsersCanReadTheInstallationsHome) {
  const mode_t usual = umask(077);
  const fs::path made = home();
  umask(usual);
  for (const fs::path& folder : {breve_.homes(), made, made / "bin", made / "lib/server"}) {
    EXPECT_EQ(fs::status(folder).permissions(), fs::perms{0755}) << folder;
  }
}

TEST_F(InstallationTest, AnotherUsersHomeIsUsedWhileItIsWholeAndNeverChanged) {
  constexpr uid_t kNobody = 65534;
  const fs::path theirs = home();
  if (chown(theirs.c_str(), kNobody, kNobody) != 0) GTEST_SKIP() << "only root can do this";
  fs::last_write_time(theirs, fs::file_time_type::clock::now());  // as a copy leaves it
  EXPECT_EQ(home(), theirs);
  fs::remove(theirs / "lib/modules");
  EXPECT_EQ(home().parent_path(), root_ / "user/.local/share/breve/homes");
  EXPECT_FALSE(fs::exists(theirs / "lib/modules"));
}

TEST_F(InstallationTest, ASealedInstallationHasItsHomeInTheUsersData) {
  sealInstallation();
  EXPECT_EQ(home().parent_path(), root_ / "user/.local/share/breve/homes");
  setVariable("XDG_DATA_HOME", root_ / "data/");
  EXPECT_EQ(home().parent_path(), root_ / "data/breve/homes");
  EXPECT_EQ(fs::canonical(home() / "bin/java"), breve_.launcher());
}

TEST_F(InstallationTest, NoHomeIsMadeWhereCleanersWork) {
  sealInstallation();
  fs::create_directory_symlink("tmp", root_ / "link");
  setVariable("XDG_DATA_HOME", root_ / "link/data");
  for (const fs::path& user : {root_ / "tmp", root_ / "absent", fs::path()}) {
    setVariable("HOME", user);
    EXPECT_THROW(home(), InstallationError) << user;
  }
  EXPECT_TRUE(fs::is_empty(root_ / "tmp"));
  EXPECT_FALSE(fs::exists(root_ / "absent"));
}

TEST_F(InstallationTest, CachesAndTemporaryFoldersAreDisposable) {
  setVariable("XDG_CACHE_HOME", root_ / "caches");
  setVariable("TMPDIR", root_ / "tmp");
  EXPECT_THAT(disposableFolders(), testing::IsSupersetOf({root_ / "caches", root_ / "user/.cache",
                                                          root_ / "tmp", fs::path("/tmp")}));
}

TEST_F(InstallationTest, AFolderThatOthersCanWriteIsNotUsed) {
  sealInstallation();
  fs::permissions(home().parent_path(), fs::perms::all);
  EXPECT_THROW(home(), InstallationError);
}

// Every path of this test has an accent.
TEST_F(InstallationTest, AHomeThatTheLocaleCannotNameIsPassedOver) {
  for (const char* locale : {"POSIX", "xx_XX.UTF-8"}) {
    setVariable("LC_ALL", locale);
    EXPECT_THROW(home(), InstallationError) << locale;
  }
  setVariable("LC_ALL", "C.UTF-8");
  sealInstallation();
  for (const char* name : {"latin-\xE9", "\U0001F600"}) {
    setVariable("XDG_DATA_HOME", root_ / name);
    EXPECT_EQ(home().parent_path(), root_ / "user/.local/share/breve/homes");
  }
}

TEST_F(InstallationTest, AHomeHealsWhateverIsDeletedFromIt) {
  const fs::path first = home();
  const auto whole = contentOf(first);
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    for (const auto& [entry, target] : whole) {
      if (random() % 8 == 0) fs::remove_all(entry);
    }
    ASSERT_EQ(home(), first) << "round " << round;
    ASSERT_EQ(contentOf(first), whole) << "round " << round;
  }
}

TEST_F(InstallationTest, AHomeGainsWhatAnUpgradeAddsToTheJdk) {
  for (const char* folder : {"jdk/bin", "jdk/lib"}) fs::last_write_time(root_ / folder, {});
  home();
  write(root_ / "jdk/lib/libawt.so");
  EXPECT_TRUE(fs::exists(home() / "lib/libawt.so"));
  write(root_ / "jdk/bin/jshell");
  EXPECT_EQ(fs::canonical(home() / "bin/jshell"), breve_.launcher());
}

TEST_F(InstallationTest, AHomeOfAnEarlierBreveGainsTheNewTools) {
  write(root_ / "jdk/bin/jcmd");
  const fs::path first = home();
  fs::remove(first / "bin/jcmd");
  for (const auto& [inHome, inJdk] :
       {std::pair{"", ""}, {"bin", "bin"}, {"lib", "lib"}, {"lib/server", "lib"}}) {
    fs::last_write_time(first / inHome,
                        fs::last_write_time(root_ / "jdk" / inJdk) - std::chrono::minutes(1));
  }
  EXPECT_EQ(fs::canonical(home() / "bin/jcmd"), breve_.launcher());
}

TEST_F(InstallationTest, AHomeWithAStrangeFileIsPassedOverAndKeepsIt) {
  const fs::path first = home();
  fs::remove(first / "lib/modules");
  write(first / "lib/modules", "mine");
  EXPECT_NE(home(), first);
  EXPECT_EQ(fs::file_size(first / "lib/modules"), 4);
}

TEST_F(InstallationTest, AHomeInACacheChoosesTheJdkAndHealsButIsNeverJavaHome) {
  const fs::path stored = makeHomeInCache();
  const auto whole = contentOf(stored);
  setVariable("JAVA_HOME", stored);
  for (const char* deleted : {"bin/javac", "class-library", "lib"}) {
    fs::remove_all(stored / deleted);
    EXPECT_EQ(findJdk().root, root_ / "jdk");
    EXPECT_EQ(home().parent_path(), breve_.homes());
    EXPECT_EQ(contentOf(stored), whole);
  }
  EXPECT_EQ(findHome(breve_, findJdk(), {}).parent_path(), breve_.homes());
}

TEST_F(InstallationTest, ADeletedHomeStandsForAJdkOfItsRelease) {
  setVariable("JAVA_HOME", makeHomeInCache());
  setVariable("PATH", root_ / "jdk/bin");
  fs::remove_all(root_ / "user/.cache");
  EXPECT_EQ(findJdk().root, root_ / "jdk");
  setVariable("JAVA_HOME", root_ / "jdk11-0123456789abcdef");
  EXPECT_THROW(findJdk(), InstallationError);
}

TEST_F(InstallationTest, EachSupportedJdkGetsItsRelease) {
  for (const int feature : {17, 21, 25}) {
    makeJdk("jdk", std::to_string(feature) + ".0.1");
    EXPECT_EQ(findJdk().release.newestClassFile, feature + 44);
  }
}

TEST_F(InstallationTest, AJdkBetweenTheSupportedOnesIsRefusedInOneLine) {
  makeJdk("jdk", "22");
  EXPECT_THAT(findJdk,
              testing::ThrowsMessage<InstallationError>(testing::AllOf(
                  testing::HasSubstr("JDK 17, 21 or 25"), testing::Not(testing::HasSubstr("\n")))));
}

TEST_F(InstallationTest, AnUnsupportedJdkIsRefusedWithAdvice) {
  makeJdk("old", "1.8.0_17");
  setVariable("JAVA_HOME", root_ / "old");
  EXPECT_THAT(findJdk, testing::ThrowsMessage<InstallationError>(testing::AllOf(
                           testing::HasSubstr("JDK 1.8.0_17"), testing::HasSubstr("apt-get"))));
}

}  // namespace
}  // namespace breve::runtime
