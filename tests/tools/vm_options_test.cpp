// The VM's options by which the tools, and people who tune a run, place and watch what it does.
#include <algorithm>

#include "tests/tools/tools.h"

namespace breve::test {
namespace {

class VmOptions : public ToolTest {};

TEST_F(VmOptions, TheCacheHomeMayBeRelativeOrEndInASlash) {
  for (const std::string& home : {std::string("relative"), folder / "slashed/"}) {
    Command command = javaCommand(Machine::kBreve, {"-XX:CacheHome=" + home, "-version"});
    command.folder = folder.path();
    ASSERT_EQ(run(command).status, 0);
    EXPECT_TRUE(std::filesystem::exists(folder.path() / home / "breve/entries")) << home;
  }
}

TEST_F(VmOptions, ATopicThatIsAskedForTwiceIsLoggedOnce) {
  const Outcome outcome = runInProject({"breve", "-verbose:class", "-Xlog:gc,class", "-version"});
  const auto isOfObject = [](const std::string& line) {
    return line.find("loaded java.lang.Object ") != std::string::npos;
  };
  EXPECT_EQ(std::ranges::count_if(splitLines(outcome.errors), isOfObject), 1) << outcome;
}

}  // namespace
}  // namespace breve::test
