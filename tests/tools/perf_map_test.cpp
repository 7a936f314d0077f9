// -XX:+PerfMap, whose file gives each address one name for the whole of a run.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <random>
#include <sstream>

#include "runtime/report/format/perf_symbols.h"
#include "tests/tools/tools.h"

namespace breve::test {
namespace {

struct Symbol {
  uintptr_t start = 0;
  size_t size = 0;
  std::string name;

  bool overlaps(const Symbol& other) const {
    return this != &other && start < other.start + other.size && other.start < start + size;
  }
};

std::vector<Symbol> parse(const std::string& map) {
  std::vector<Symbol> symbols;
  std::istringstream text(map);
  for (Symbol next;
       std::getline(text >> std::hex >> next.start >> next.size >> std::ws, next.name);)
    symbols.push_back(next);
  return symbols;
}

bool isShared(const Symbol& symbol, const std::vector<Symbol>& all) {
  return std::ranges::any_of(all, [&](const Symbol& other) { return symbol.overlaps(other); });
}

class PerfMap : public ToolTest {
 protected:
  Outcome mapOf(const Words& arguments) const {
    return shell(
        R"(breve -XX:+PerfMap "$@" & wait $! && cat /tmp/perf-$!.map; rm /tmp/perf-$!.map)",
        Words{"-cp", classesOf("tools")} + arguments);
  }
};

TEST_F(PerfMap, NamesMethodsAndStubs) {
  expectOutput(mapOf({"Busy", "spin"}),
               {"\n[0-9a-f]+ [0-9a-f]+ stub: dispatch\n",
                "\n[0-9a-f]+ [0-9a-f]+ Busy::work\\(Cell, int\\) \\[template\\]\n"});
}

TEST_F(PerfMap, GivesNoMethodTheAddressOfADeadOne) {
  const std::vector<Symbol> symbols =
      parse(mapOf({"-XX:TopTier=template", "Busy", "unload"}).output);
  const auto isGuest = [](const Symbol& symbol) { return symbol.name.starts_with("Busy$Guest"); };
  EXPECT_GE(std::ranges::count_if(symbols, isGuest), 3);
  for (const Symbol& symbol : symbols) EXPECT_FALSE(isShared(symbol, symbols)) << symbol.name;
}

TEST_F(PerfMap, CastsDoubtOnJustTheNamesThatShareAnAddress) {
  const int file = open((folder / "map").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  runtime::report::PerfSymbols writer(file);
  std::mt19937 random(1);
  constexpr size_t kMethods = 400;
  for (size_t i = 0; i < kMethods; ++i) {
    writer.addMethod(random() % 3000, 1 + random() % 8, fmt::format("m{}", i),
                     i % 2 == 0 ? "template" : "optimizer");
  }
  close(file);
  const std::vector<Symbol> symbols = parse(readFile(folder / "map"));
  ASSERT_EQ(symbols.size(), kMethods);
  for (size_t i = 0; i < kMethods; ++i) {
    const char* ending = isShared(symbols[i], symbols) ? "or another ?" : "\\[[a-z]+\\]";
    EXPECT_THAT(symbols[i].name, testing::MatchesRegex(fmt::format("m{} {}", i, ending)));
  }
}

}  // namespace
}  // namespace breve::test
