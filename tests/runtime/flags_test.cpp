// HotSpot's flags, and the small languages in the values of some.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "runtime/options/compile_commands.h"
#include "runtime/options/flag_values.h"
#include "runtime/options/values.h"

namespace breve::runtime {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Action = CompileCommand::Action;

Options parse(std::string_view line) { return parseOptions(splitOptionWords(line)); }

TEST(HotSpotFlags, EachIsFoundByItsWholeNameOnly) {
  const std::vector<HotSpotFlag> flags = hotSpotFlags();
  EXPECT_TRUE(std::ranges::is_sorted(flags, {}, &HotSpotFlag::name));
  for (const HotSpotFlag& flag : flags) {
    EXPECT_EQ(findHotSpotFlag(flag.name).value_or(HotSpotFlag{}).name, flag.name);
    EXPECT_FALSE(findHotSpotFlag(std::string(flag.name) + '!'));
  }
  for (const char* name : {"", "A", "~", "UseG1GC bool"}) EXPECT_FALSE(findHotSpotFlag(name));
}

TEST(HotSpotFlags, AValueMustHaveTheFlagsType) {
  for (const HotSpotFlag& flag : hotSpotFlags()) {
    const std::string word = fmt::format("-XX:{}=x1", flag.name);
    if (!flag.isText()) EXPECT_THROW(parse(word), OptionError) << word;
    if (!flag.isSwitch()) EXPECT_THROW(parse(fmt::format("-XX:+{}", flag.name)), OptionError);
  }
  for (const char* word : {"-XX:NewRatio=-1", "-XX:NewRatio=1.5", "-XX:NewRatio", "-XX:UseG1GC",
                           "-XX:+UseG1GC=true", "-XX:NewSize=16777216t", "-XX:MaxRAMFraction=0",
                           "-XX:CompileThresholdScaling=inf", "-XX:ContendedPaddingWidth=12"}) {
    EXPECT_THROW(parse(word), OptionError) << word;
  }
}

TEST(HotSpotFlags, WholeNumbersHaveManySpellings) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 200; ++i) {
    const uint64_t number = random() >> (30 + random() % 34);
    EXPECT_EQ(wholeNumberIn(fmt::format("{:#x}", number)), number);
    EXPECT_EQ(wholeNumberIn(fmt::format("{}G", number)), number << 30);
    EXPECT_EQ(wholeNumberIn(fmt::format("{:#X}k", number)), number << 10);
  }
  EXPECT_EQ(parse("-XX:MaxMetaspaceSize=18446744073709551615").settings.maxMetadata, 0U);
  EXPECT_EQ(parse("-XX:SoftRefLRUPolicyMSPerMB=1t").settings.softMillisecondsPerMiB, INT32_MAX);
}

TEST(HotSpotFlags, APercentageOverridesAFraction) {
  EXPECT_EQ(parse("-XX:MaxRAMFraction=2 -XX:MaxRAMFraction=5").settings.maxRamPercentage, 20);
  EXPECT_EQ(parse("-XX:MinRAMPercentage=30 -XX:MinRAMFraction=1").settings.smallRamPercentage, 30);
}

TEST(HotSpotFlags, AJdkListsItsOwnAndThoseGiven) {
  const auto table = [](int feature, std::string_view line) {
    return formatFlagTable(finalFlagValues(feature, parse(line), {}));
  };
  EXPECT_THAT(table(17, ""), HasSubstr(" UseBiasedLocking "));
  EXPECT_THAT(table(25, ""), testing::Not(HasSubstr(" UseBiasedLocking ")));
  EXPECT_THAT(
      table(25, "-XX:+DebugNonSafepoints -XX:OnError=a -XX:OnError=b"),
      testing::ContainsRegex("DebugNonSafepoints += true .*OnError += a .*OnError +\\+= b "));
  EXPECT_THAT(table(17, "-XX:StartFlightRecording -XX:FlightRecorderOptions:stackdepth=9"),
              testing::ContainsRegex("FlightRecorderOptions += stackdepth=9 "));
}

TEST(CompileCommands, AMethodHasManySpellings) {
  const CompileCommand expected{Action::kDontInline, {"a/B$C"}, {"d"}, "(La/E;"};
  for (const char* line :
       {"dontinline,a.B$C::d(La.E;", "DontInline a/B$C.d (La/E;", "dontinline,a/B$C,d,(La/E;,true",
        " dontinline\ta.B$C d(La/E;\r", "option,a.B$C::d(La/E;,DontInline",
        "option a/B$C.d(La/E; bool dontinline true"}) {
    EXPECT_EQ(parseCompileCommand(line), expected) << line;
  }
  EXPECT_THAT(parse("-XX:CompileOnly=a.b.C,.<init>").compileCommands,
              ElementsAre(CompileCommand{Action::kCompileOnly, {"a/b/C"}, {"", true}},
                          CompileCommand{Action::kCompileOnly, {"", true}, {"<init>"}}));
}

TEST(CompileCommands, SomeDoNothingAndSomeAreWrong) {
  for (const char* line : {"", "quiet", "MemLimit,*.*,1g~crash", "option,A::b,double,X,0.5"}) {
    EXPECT_EQ(parseCompileCommand(line), std::nullopt) << line;
  }
  for (const char* line : {"exclude", "exclude,A", "exclude,A::", "exclude,A*B::c", "omit,A::b",
                           "inline,A::b,maybe"}) {
    EXPECT_THROW(parseCompileCommand(line), OptionError) << line;
  }
}

TEST(CompileCommands, StarsMatchTheEndsOfAName) {
  std::mt19937 random(2);
  const std::string name = "abcdefgh";
  for (int i = 0; i < 200; ++i) {
    const size_t start = random() % name.size();
    const size_t end = start + 1 + random() % (name.size() - start);
    const NamePattern pattern{name.substr(start, end - start), random() % 2 == 0,
                              random() % 2 == 0};
    EXPECT_EQ(pattern.matches(name),
              (pattern.hasOpenStart || start == 0) && (pattern.hasOpenEnd || end == name.size()));
  }
}

TEST(LogOptions, NameTopicsAnOutputDecoratorsAndRotation) {
  EXPECT_THAT(
      parse("-Xlog:jit,ic '-Xlog:GC*=info,safepoint:file=\"a:b\":pid,t:filesize=2k,filecount=9'")
          .logs,
      ElementsAre(
          LogRequest{"stderr", {LogTopic::kJit, LogTopic::kInlineCaches}},
          LogRequest{
              "a:b", {LogTopic::kGc}, {LogDecorator::kTime, LogDecorator::kProcess}, {9, 2048}}));
  for (const char* value : {"gc+agee", "gc=loud", "gc::when", "gc:f::files=2", "gc:\"f", "*",
                            "gc:f::filecount=1001", "gc:f::filesize=big"}) {
    EXPECT_THROW(parseOptions(std::vector{fmt::format("-Xlog:{}", value)}), OptionError) << value;
  }
}

TEST(LogOptions, LaterOnesChangeAnOutput) {
  EXPECT_EQ(parse("-Xlog:gc*,gc+age=off").logs, parse("-verbose:gc -XX:+PrintGCDetails").logs);
  EXPECT_EQ(parse("-Xlog -Xlog:jit=off,ic=error,class+load=off,cache*=off").logs,
            parse("-Xlog:gc").logs);
  EXPECT_EQ(parse("-Xloggc:f -XX:+PrintGCDetails -XX:+UseGCLogFileRotation -XX:GCLogFileSize=8k "
                  "-XX:NumberOfGCLogFiles=3")
                .logs,
            parse("-Xlog:gc:f::filecount=3,filesize=8k").logs);
}

}  // namespace
}  // namespace breve::runtime
