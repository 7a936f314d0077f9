#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <map>

#include "runtime/installation/home.h"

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
    setVariable("TMPDIR", root_ / "tmp");
    setVariable("JAVA_HOME", root_ / "jdk");
    setVariable("XDG_CACHE_HOME", "");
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

  fs::path home() const { return findHome(breve_, findJdk()); }

  fs::path root_;
  Installation breve_;
  std::map<std::string, std::string> saved_;
};

TEST_F(InstallationTest, AHomeLeadsToBreveAndToTheClassLibrary) {
  EXPECT_EQ(home().parent_path(), root_ / "user/.cache/breve");
  EXPECT_EQ(fs::canonical(home() / "bin/java"), breve_.launcher());
  EXPECT_EQ(fs::canonical(home() / "bin/javac"), breve_.launcher());
  EXPECT_EQ(fs::canonical(home() / "lib/server/libjvm.so"), breve_.library());
  EXPECT_EQ(fs::canonical(home() / "lib/modules"), root_ / "jdk/lib/modules");
  EXPECT_FALSE(fs::exists(home() / "bin/jshell"));
}

TEST_F(InstallationTest, AHomeServesAsJavaHomeAndOnThePath) {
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

TEST_F(InstallationTest, WithoutAUsersFolderTheHomeIsTemporary) {
  setVariable("HOME", root_ / "absent");
  EXPECT_EQ(home().parent_path().parent_path(), root_ / "tmp");
}

TEST_F(InstallationTest, AFolderThatOthersCanWriteIsNotUsed) {
  fs::permissions(home().parent_path(), fs::perms::all);
  EXPECT_EQ(home().parent_path().parent_path(), root_ / "tmp");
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
