#include "runtime/options/options.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "runtime/options/hotspot_flags.h"

namespace breve::runtime {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Options parse(std::string_view line) { return parseOptions(splitOptionWords(line)); }

std::string refusal(std::string_view line) {
  try {
    parse(line);
  } catch (const OptionError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Options, SizesTakeSuffixesAndTheLastWins) {
  EXPECT_EQ(parse("-Xmx1g -Xmx65536K").settings.maxHeap, 64U << 20);
  EXPECT_EQ(parse("-XX:MaxHeapSize=67108864").settings.maxHeap, 64U << 20);
  EXPECT_EQ(parse("-XX:ThreadStackSize=512").settings.threadStack, 512U << 10);
  EXPECT_EQ(parse("-XX:MaxDirectMemorySize=1k").properties.at("sun.nio.MaxDirectMemorySize"),
            "1024");
}

TEST(Options, BadValuesAreRefused) {
  for (const char* word :
       {"-Xmx", "-Xmx12q", "-Xmx-1m", "-Xmx1k", "-Xmx99999999999t", "-Xssm", "-XX:TopTier=c2",
        "-XX:MaxRAMPercentage=nan", "-Xlog:jti", "-XX:ThreadStackSize=18014398509481984",
        "-XX:ReservedCodeCacheSize=1k", "-Xverify:x", "--patch-module=java.base"}) {
    EXPECT_THAT(refusal(word), HasSubstr(fmt::format("Invalid option {}:", word)));
  }
  EXPECT_THAT(refusal("-Xms64m -Xmx32m"), HasSubstr("larger than the maximum"));
}

TEST(Options, TheLastExecutionModeWins) {
  EXPECT_EQ(parse("-Xcomp -Xint").settings.topTier, Tier::kInterpreter);
  EXPECT_FALSE(parse("-Xcomp -Xint").settings.compileAtFirstCall);
  EXPECT_EQ(parse("-Xint -Xcomp").settings.topTier, Settings{}.topTier);
  EXPECT_FALSE(parse("-XX:+InlineCaches -XX:-InlineCaches").settings.inlineCaches);
}

TEST(Options, ALaterFlagUndoesAnEarlierOne) {
  const Options options = parse(
      "-XX:-BytecodeVerificationRemote -XX:+ManagementServer -XX:TieredStopAtLevel=0 "
      "-XX:-UseCompiler -XX:+BytecodeVerificationRemote -XX:-ManagementServer "
      "-XX:TieredStopAtLevel=4 -XX:+UseCompiler");
  EXPECT_EQ(options.settings.verification, Settings{}.verification);
  EXPECT_EQ(options.settings.topTier, Settings{}.topTier);
  EXPECT_FALSE(options.startsManagementAgent);
}

TEST(Options, HotSpotsWaysToAskForTheDefault) {
  EXPECT_THAT(parse("-XX:+PrintCompilation -XX:-PrintCompilation").logs, testing::IsEmpty());
  EXPECT_EQ(parse("-XX:ActiveProcessorCount=-1").settings.activeProcessors, 0U);
  EXPECT_EQ(parse("-Xlog").logs, parse("-Xlog:all").logs);
}

TEST(Options, PropertiesKeepEverythingAfterTheFirstEqualsSign) {
  const auto properties = parse("-Da=1 -Da=b=c -Dbare '-Dspaced= x '").properties;
  EXPECT_EQ(properties.at("a"), "b=c");
  EXPECT_EQ(properties.at("bare"), "");
  EXPECT_EQ(properties.at("spaced"), " x ");
}

TEST(Options, RepeatedModuleOptionsAreNumberedInOrder) {
  std::vector<std::string> words(40);
  for (int i = 0; i < 40; ++i) words[i] = fmt::format("--add-opens=m/p{}=ALL-UNNAMED", i);
  const Options options = parseOptions(words);
  for (int i = 0; i < 40; ++i) {
    EXPECT_EQ(options.properties.at(fmt::format("jdk.module.addopens.{}", i)),
              fmt::format("m/p{}=ALL-UNNAMED", i));
  }
}

TEST(Options, WhatIsLeftOutIsRefusedByName) {
  EXPECT_THAT(refusal("-Xshare:dump"), HasSubstr("class data archives"));
  EXPECT_EQ(refusal("-XX:-FlightRecorder -XX:+UseG1GC -XX:NewRatio=2"), "accepted");
}

TEST(Options, RecordingsAreKeptInEachSpelling) {
  const FlightRequest flight =
      parseOptions(splitOptionWords("-XX:StartFlightRecording -XX:StartFlightRecording=name=a "
                                    "-XX:StartFlightRecording:name=b -Xlog:gc,jfr+startup=error"))
          .flight;
  EXPECT_THAT(flight.recordings, testing::ElementsAre("", "name=a", "name=b"));
  EXPECT_FALSE(flight.isAnnounced);
  EXPECT_TRUE(parseOptions(splitOptionWords("-Xlog:gc=off,jfr+startup")).flight.isAnnounced);
}

TEST(Options, UnknownOptionsMayBeIgnored) {
  EXPECT_EQ(refusal("-XX:+Unheard -XX:+IgnoreUnrecognizedVMOptions"), "accepted");
  EXPECT_THAT(
      refusal("-XX:+IgnoreUnrecognizedVMOptions -XX:+Unheard -XX:-IgnoreUnrecognizedVMOptions"),
      HasSubstr("Unrecognized option"));
  EXPECT_NO_THROW(parseOptions(splitOptionWords("-Xunheard _hook"), true));
  EXPECT_THROW(parseOptions(splitOptionWords("--unheard"), true), OptionError);
}

TEST(Options, AFlagWithOneWrongLetterSuggestsTheFlag) {
  std::mt19937 random(1);
  for (const HotSpotFlag& known : hotSpotFlags()) {
    const std::string_view flag = known.name;
    // Short and numbered names have close neighbours.
    const bool isDistinct =
        flag.size() >= 20 && flag.find_first_of("0123456789") == std::string_view::npos;
    if (!known.isSwitch() || !isDistinct || random() % 8 != 0) continue;
    std::string typo(flag);
    typo[4 + random() % (typo.size() - 4)] = '#';
    EXPECT_THAT(refusal("-XX:+" + typo), HasSubstr(fmt::format("Did you mean -XX:+{}?", flag)));
  }
  EXPECT_THAT(refusal("-XX:-InlineCache"), HasSubstr("Did you mean -XX:-InlineCaches?"));
  EXPECT_THAT(refusal("-XX:TopTeir=template"), HasSubstr("Did you mean -XX:TopTier=?"));
}

TEST(Options, WordsAreSplitOutsideQuotes) {
  EXPECT_THAT(splitOptionWords(" a\t-Db='c \"d' \"\"\r\n"), ElementsAre("a", "-Db=c \"d", ""));
  EXPECT_THROW(splitOptionWords("-Da='b"), OptionError);
}

TEST(Assertions, TheMostSpecificRuleWins) {
  const Assertions rules = parse("-ea:a.b.C -da:a.b... -ea:a... -ea:... -esa").assertions;
  EXPECT_TRUE(rules.areEnabledFor("a.b.C", false));
  EXPECT_FALSE(rules.areEnabledFor("a.b.c.D", false));
  EXPECT_TRUE(rules.areEnabledFor("a.E", false));
  EXPECT_FALSE(rules.areEnabledFor("ab.E", false));
  EXPECT_TRUE(rules.areEnabledFor("Main", false));
  EXPECT_TRUE(rules.areEnabledFor("java.util.List", true));
}

}  // namespace
}  // namespace breve::runtime
