#include "runtime/agents/manifest.h"

#include <gtest/gtest.h>

#include <random>

namespace breve::runtime {
namespace {

TEST(Manifest, GivesTheFirstValueInTheMainSection) {
  EXPECT_EQ(mainAttribute("Agent-Kind: x\nagent:  one \nAgent: two\n", "Agent"), "one");
  EXPECT_EQ(mainAttribute("\xef\xbb\xbf"
                          "Agent: one",
                          "Agent"),
            "one");
  EXPECT_EQ(mainAttribute("Other: x\r\n\r\nName: a\r\nAgent: one\r\n", "Agent"), "");
  EXPECT_EQ(mainAttribute("", "Agent"), "");
}

TEST(Manifest, MayBeFoldedAnywhereAndEndWithoutALineEnd) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const std::string lineEnd = std::array{"\n", "\r", "\r\n"}[random() % 3];
    std::string value;
    std::string text = "Manifest-Version: 1.0" + lineEnd + "Agent: ";
    for (size_t left = random() % 1000; left != 0; --left) {
      if (random() % 300 == 0) text += lineEnd + ' ';
      value += static_cast<char>('a' + random() % 26);
      text += value.back();
    }
    if (random() % 2 == 0) text += lineEnd;
    ASSERT_EQ(mainAttribute(text, "Agent"), value) << text;
  }
}

}  // namespace
}  // namespace breve::runtime
