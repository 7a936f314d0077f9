#include "tests/harness/expectations.h"

#include <gmock/gmock.h>

namespace breve::test {
namespace {

using testing::ElementsAre;

TEST(Expectations, AreReadFromComments) {
  Expectations parsed = parseExpectations(
      "// Note: prose.\r\n// options: -ea -Xss1m\r\n// skip: int comp (too slow)\n// exit: 3\n"
      "print(1); // expect:  a: // b\n// expect:\n// expect-log: x.*y\n");
  EXPECT_THAT(parsed.options, ElementsAre("-ea", "-Xss1m"));
  EXPECT_THAT(parsed.skippedModes, ElementsAre("int", "comp"));
  EXPECT_EQ(parsed.status, 3);
  EXPECT_EQ(parsed.output, " a: // b\n\n");
  EXPECT_THAT(parsed.logPatterns, ElementsAre("x.*y"));
}

TEST(Expectations, RefuseAMisspelling) {
  EXPECT_THROW(parseExpectations("// expect-logs: x\n"), std::invalid_argument);
}

TEST(Expectations, MatchLinesInOrder) {
  EXPECT_EQ(firstUnmatched({"^a", "c$"}, "ab\nb\nbc\n"), std::nullopt);
  EXPECT_EQ(firstUnmatched({"c", "a"}, "ab\nb\nbc\n"), "a");
  EXPECT_EQ(firstUnmatched({"a", "b"}, "ab\n"), "b");
}

}  // namespace
}  // namespace breve::test
