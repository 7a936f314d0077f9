// cmake/build, through which ./dev builds, on a small project with a system header of its own.
#include <fmt/core.h>

#include "tests/tools/tools.h"

namespace breve::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class Build : public ToolTest {
 protected:
  Build() {
    install(5);
    writeFile(folder / "project/main.cpp", "#include <answer.h>\nint main() { return kAnswer; }\n");
    writeFile(folder / "project/CMakeLists.txt", R"(
      cmake_minimum_required(VERSION 3.25)
      set(CMAKE_CXX_COMPILER_FORCED ON)
      project(Answer CXX)
      add_executable(answer main.cpp)
      cmake_path(SET headers NORMALIZE "${PROJECT_SOURCE_DIR}/../system headers")
      target_include_directories(answer SYSTEM PRIVATE ${headers})
      target_precompile_headers(answer PRIVATE <answer.h>))");
    expectOutput(
        shell("cmake -G Ninja -S project -B project/build -DCMAKE_CXX_COMPILER=clang++-19"), {});
  }

  // As dpkg does, with the time at which the package was made.
  void install(int answer) const {
    const std::string header = folder / "system headers/answer.h";
    writeFile(header, fmt::format("#pragma once\nconstexpr int kAnswer = {};\n", answer));
    fs::last_write_time(header, fs::file_time_type::clock::now() - std::chrono::days(100 - answer));
  }

  // Returns what the build printed.
  std::string expectAnswer(int answer) const {
    const Outcome outcome = shell(R"("$1" project/build answer && project/build/answer)",
                                  {BREVE_TEST_SOURCE "/cmake/build"});
    EXPECT_EQ(outcome.status, answer) << outcome;
    return outcome.output;
  }
};

TEST_F(Build, FollowsAnUpgradeOfTheSystemsHeaders) {
  expectAnswer(5);
  writeFile(folder / "project/main.cpp", readFile(folder / "project/main.cpp") + "\n");
  EXPECT_THAT(expectAnswer(5), Not(HasSubstr("headers have changed")));
  install(7);
  EXPECT_THAT(expectAnswer(7), HasSubstr("headers have changed"));
  EXPECT_THAT(expectAnswer(7), HasSubstr("no work to do"));
}

TEST_F(Build, MendsAFolderThatWasBuiltByHand) {
  expectOutput(shell("ninja -C project/build"), {});
  EXPECT_THAT(expectAnswer(5), HasSubstr("no work to do"));
  fs::remove(folder / "project/build/system-headers");
  install(7);
  expectAnswer(7);
}

}  // namespace
}  // namespace breve::test
