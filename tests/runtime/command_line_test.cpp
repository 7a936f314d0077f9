#include "runtime/attach/command_line.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <random>

namespace breve::runtime {
namespace {

using enum CommandParameter::Form;

constexpr auto kParameters = std::to_array<CommandParameter>(
    {{"-all", kSwitch, ""}, {"-gz", kValue, ""}, {"file", kRequiredArgument, ""}});

CommandArguments parse(std::string_view line) { return {kParameters, splitCommandLine(line)}; }

TEST(CommandLine, TakesOptionsOnEitherSideOfArguments) {
  const CommandArguments arguments = parse("-gz=3  'a b=c' -all");
  EXPECT_TRUE(arguments.isOn("-all"));
  EXPECT_EQ(arguments["-gz"], "3");
  EXPECT_EQ(arguments["file"], "a b=c");
}

TEST(CommandLine, RefusesWhatItDoesNotKnow) {
  for (const char* line : {"", "-other file", "-all=maybe file", "one two", "'open"})
    EXPECT_THROW(parse(line), CommandError) << line;
}

TEST(CommandLine, GivesQuotedWordsBack) {
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): a run is to be repeatable
  for (int round = 0; round < 200; ++round) {
    std::vector<std::string> words(random() % 4);
    std::string line;
    for (std::string& word : words) {
      for (size_t length = random() % 6; length > 0; --length) word += "a '=\xc3"[random() % 5];
      line += '"' + word + "\" ";
    }
    EXPECT_EQ(splitCommandLine(line), words) << line;
  }
}

}  // namespace
}  // namespace breve::runtime
