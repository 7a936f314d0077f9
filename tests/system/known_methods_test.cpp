// The VM ignores a row of its table that the JDK has no method for, so a slip would go unnoticed.
#include "vm/library/known_methods.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "tests/harness/machines.h"
#include "vm/base/releases.h"

namespace breve::test {
namespace {

TEST(KnownMethods, AreEachDeclaredByOneJdkAtLeast) {
  std::vector<TestJdk> jdks = laterJdks();
  if (jdks.size() + 1 < library::kReleases.size()) GTEST_SKIP();
  jdks.emplace_back();
  std::set<std::string> missing;
  for (const KnownMethodRow& row : knownMethodRows()) {
    EXPECT_TRUE(missing.insert(fmt::format("{}.{}{}", row.holder, row.name, row.descriptor)).second)
        << row.name << " has two rows";
  }
  for (const TestJdk& jdk : jdks) {
    const Words program{"-cp", classesOf("system"), "Declared"};
    const Outcome outcome =
        run(javaCommand(Machine::kHotSpot, program + Words(missing.begin(), missing.end()), jdk));
    for (const std::string& found : splitLines(outcome.output)) missing.erase(found);
  }
  EXPECT_THAT(missing, testing::IsEmpty());
}

}  // namespace
}  // namespace breve::test
