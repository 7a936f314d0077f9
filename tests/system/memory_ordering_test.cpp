// The instructions that keep the Java memory model in compiled code, read from listings. Running
// the code would not show a missing one, least of all under emulation. See docs/aarch64.md.
#include <gmock/gmock.h>

#include "tests/harness/expectations.h"
#include "tests/harness/machines.h"

namespace breve::test {
namespace {

// What the listing of a method must show, in order.
struct Sequence {
  std::string method;
  Words aarch64;
  Words x64;
};

std::string listOrdered(const Words& options) {
  const Words arguments = {"-XX:TopTier=template", "-XX:PrintCode=Ordered*::*", "-cp",
                           classesOf("system"), "Ordered"};
  const Outcome outcome = run(javaCommand(Machine::kBreve, options + arguments));
  EXPECT_EQ(outcome.status, 0) << outcome;
  return outcome.errors;
}

// Of the method's first compilation.
std::string listingOf(const std::string& method, const std::string& listings) {
  const size_t start = listings.find("::" + method + '(');
  if (start == std::string::npos) return "no listing of " + method;
  return listings.substr(start, listings.find("\n\n", start) - start);
}

void expectSequences(const std::string& listings, const std::vector<Sequence>& sequences) {
  for (const auto& [method, aarch64, x64] : sequences) {
    const std::string listing = listingOf(method, listings);
#if defined(__aarch64__)
    EXPECT_EQ(firstUnmatched(aarch64, listing), std::nullopt) << listing;
#else
    EXPECT_EQ(firstUnmatched(x64, listing), std::nullopt) << listing;
#endif
  }
}

TEST(MemoryOrdering, HoldsForResolvedOperands) {
  const std::string listings = listOrdered({});
  expectSequences(
      listings,
      {{"loadVolatile", {"getfield", " ldar w", " ret"}, {"getfield", " mov ", " ret"}},
       {"storeVolatile", {"putfield", " stlr w", " ret"}, {"putfield", " xchg ", " ret"}},
       {"publish", {" stlr w", "write barrier", " strb "}, {" xchg ", "write barrier"}},
       {"<init>", {"putfield", " str w", " dmb ishst", " ret"}, {"putfield", " ret"}},
       {"newInstance", {": new ", " str w", " dmb ishst", "invokespecial"}, {": new "}},
       {"newArray", {"newarray", " str w", " str w", " dmb ishst", "areturn"}, {"newarray"}},
       {"storeLocked",
        {"putfield", "enter a monitor without", " (casal|ldaxr) ", "unlock a monitor",
         " (casal|stlxr) "},
        {"putfield", "enter a monitor without", "lock cmpxchg", "unlock a monitor",
         "lock cmpxchg"}}});
  EXPECT_THAT(listingOf("addPlainly", listings),
              testing::AllOf(testing::HasSubstr("putfield"),
                             testing::Not(testing::ContainsRegex(" (ldar|stlr|dmb|xchg|lock) "))));
}

// The compiler cannot know yet whether a field is volatile, nor whether a class is initialized.
TEST(MemoryOrdering, HoldsForUnresolvedOperandsOnTheBaselineCpu) {
  expectSequences(
      listOrdered({"-Xcomp", "-XX:+BaselineCpu"}),
      {{"loadVolatile", {"getfield", " ldar w", " ldar w", " ret"}, {"getfield"}},
       {"publish", {" ldar w", " stlr w", " dmb ish$", " ret"}, {"putstatic", "lock add", " ret"}},
       {"newInstance", {": new ", " ldar w", " str w", " dmb ishst", "invokespecial"}, {": new "}},
       {"storeLocked",
        {"putfield", " ldaxr ", " stlxr ", "unlock a monitor", " ldaxr ", " stlxr "},
        {"putfield", "enter a monitor without", "lock cmpxchg", "unlock a monitor",
         "lock cmpxchg"}}});
}

}  // namespace
}  // namespace breve::test
