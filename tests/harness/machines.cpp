#include "tests/harness/machines.h"

#include <gtest/gtest.h>

#include <optional>

namespace breve::test {
namespace {

// So that no test depends on which others ran before it, or are running beside it.
class CacheOfTest : public testing::EmptyTestEventListener {
 public:
  static std::string path() {
    static CacheOfTest* const kListener = listen();
    if (!kListener->folder_) kListener->folder_.emplace();
    return kListener->folder_->path();
  }

  void OnTestEnd(const testing::TestInfo& /*test*/) override { folder_.reset(); }

 private:
  static CacheOfTest* listen() {
    auto* listener = new CacheOfTest;
    testing::UnitTest::GetInstance()->listeners().Append(listener);  // which then owns it
    return listener;
  }

  std::optional<ScratchFolder> folder_;
};

}  // namespace

bool isEmulated() { return sizeof(BREVE_TEST_SYSROOT) > 1; }

std::vector<TestJdk> laterJdks() { return {BREVE_TEST_LATER_JDKS}; }

Command javaCommand(Machine machine, const Words& arguments, const TestJdk& jdk) {
  Words words;
  if (isEmulated()) words = {"qemu-aarch64", "-L", BREVE_TEST_SYSROOT};
  words.emplace_back(machine == Machine::kBreve ? BREVE_TEST_BUILD "/bin/breve"
                                                : jdk.root + "/bin/java");
  return {.words = words + arguments,
          .environment = {"JAVA_HOME=" + jdk.root, "XDG_CACHE_HOME=" + CacheOfTest::path(),
                          "LC_ALL=C.UTF-8", "CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS",
                          "_JAVA_OPTIONS"}};
}

std::string classesOf(const std::string& area) { return BREVE_TEST_BUILD "/java/" + area; }

std::string jdkTool(const std::string& name) {
  return std::filesystem::canonical(BREVE_TEST_JAVAC).replace_filename(name);
}

}  // namespace breve::test
