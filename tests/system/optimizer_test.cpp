// Checks what the optimizer made of the methods in tests/java/optimizer, by their comments.
// tests/java/README.md lists those.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "tests/harness/expectations.h"
#include "tests/harness/machines.h"

namespace breve::test {
namespace {

const std::filesystem::path kFolder = BREVE_TEST_PROGRAMS "/optimizer";

// By the method's name: the inlining tree and the graph of its last optimized code.
std::map<std::string, Words> lastGraphs(const std::string& listings) {
  std::map<std::string, Words> graphs;
  Words* graph = nullptr;
  for (const std::string& line : splitLines(listings)) {
    const size_t indent = line.find_first_not_of(' ');
    if (indent == 0) {
      const bool isOptimized = line.find(": optimizer tier") != std::string::npos;
      graph = isOptimized ? &(graphs[line.substr(0, line.find('('))] = {}) : nullptr;
    } else if (graph != nullptr && !line.empty() &&
               (line[indent] == '@' || line.starts_with("  B"))) {
      graph->push_back(line);
    }
  }
  return graphs;
}

// Separated by spaces, in the order in which they ended the method's optimized code.
std::string causesOf(const std::string& method, const std::string& log) {
  constexpr std::string_view kKey = " cause=";
  const auto isAboutMethod =
      testing::Matches(testing::ContainsRegex("(deoptimized|invalidated) " + method + "[ (]"));
  std::string causes;
  for (const std::string& line : splitLines(log)) {
    if (!isAboutMethod(line)) continue;
    const size_t start = line.find(kKey) + kKey.size();
    causes += (causes.empty() ? "" : " ") + line.substr(start, line.find(' ', start) - start);
  }
  return causes;
}

void checkPattern(const std::string& key, const std::string& pattern, const Words& graph) {
  const auto count =
      std::ranges::count_if(graph, testing::Matches(testing::ContainsRegex(pattern)));
  const bool isMet = key == "holds"
                         ? count > 0
                         : count == (key == "lacks" ? 0 : std::stoi(key.substr(key.find(' '))));
  std::string text;
  for (const std::string& line : graph) text += line + '\n';
  EXPECT_TRUE(isMet) << key << ": " << pattern << "\nmatches " << count << " lines of:\n" << text;
}

Words programsWithGraphs() {
  Words programs;
  for (const auto& source : std::filesystem::directory_iterator(kFolder)) {
    if (readFile(source).find("// graph: ") != std::string::npos)
      programs.push_back(source.path().stem());
  }
  std::ranges::sort(programs);
  return programs;
}

class Graphs : public testing::TestWithParam<std::string> {};

TEST_P(Graphs, AreAsTheCommentsSay) {
  const std::string& program = GetParam();
  const ScratchFolder scratch;
  const std::string source = readFile(kFolder / (program + ".java"));
  // The JDK would otherwise generate a caller, into which the method could be inlined.
  const Words arguments = {"-Dsun.reflect.inflationThreshold=2147483647",
                           "-XX:+EagerOptimizer",
                           "-XX:-BackgroundCompilation",
                           "-XX:+CheckOptimizer",
                           "-Xshare:off",
                           "-XX:PrintCode=" + program + "::*",
                           "-Xlog:jit:file=" + scratch / "log",
                           "-cp",
                           classesOf("optimizer"),
                           program};
  const Outcome outcome =
      run(javaCommand(Machine::kBreve, parseExpectations(source).options + arguments));
  ASSERT_EQ(outcome.status, 0) << outcome;
  const auto graphs = lastGraphs(outcome.errors);
  const std::string log = readFile(scratch / "log");

  std::string method;
  for (const std::string& line : splitLines(source)) {
    const size_t opening = line.find("// ");
    const size_t colon = line.find(": ", opening);
    if (colon == std::string::npos) continue;
    const std::string key = line.substr(opening + 3, colon - opening - 3);
    const std::string value = line.substr(colon + 2);
    SCOPED_TRACE(method);
    if (key == "graph") {
      method = fmt::format("{}::{}", program, value);
      ASSERT_TRUE(graphs.contains(method)) << method << " was never optimized";
    } else if (key == "deoptimizes") {
      EXPECT_THAT(causesOf(method, log), testing::MatchesRegex(value));
    } else if (key == "lacks" || key.starts_with("holds")) {
      checkPattern(key, value, graphs.at(method));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Optimizer, Graphs, testing::ValuesIn(programsWithGraphs()),
                         [](const auto& info) { return info.param; });

Outcome runEscapes(const Words& options) {
  const Words common = {"-XX:+EagerOptimizer",  "-XX:-BackgroundCompilation",
                        "-Xshare:off",          "-cp",
                        classesOf("optimizer"), "Escapes"};
  return run(javaCommand(Machine::kBreve, options + common));
}

TEST(Studies, SamplesMoveALoopThatNeverEndsToDeepCode) {
  const ScratchFolder scratch;
  const std::string log = scratch / "log";
  const Outcome outcome = run(javaCommand(
      Machine::kBreve, {"-Xlog:jit:file=" + log, "-cp", classesOf("system"), "Studied", log}));
  EXPECT_THAT(outcome.output, testing::StartsWith("done")) << outcome;
  EXPECT_THAT(readFile(log), testing::HasSubstr("reason=counting"));
}

TEST(CompilerThreads, ShareABacklogOnManyProcessors) {
  const ScratchFolder scratch;
  writeFile(scratch / "Greet.java",
            "class Greet { public static void main(String[] a) { System.out.print(6 * 7); } }");
  const Outcome outcome = run(javaCommand(
      Machine::kBreve, {"-XX:ActiveProcessorCount=16", "-Xshare:off", scratch / "Greet.java"}));
  EXPECT_EQ(outcome.output, "42") << outcome;
}

TEST(OptimizerSwitches, PrintEachPassThatIsNotDisabled) {
  const Outcome outcome =
      runEscapes({"-XX:PrintPasses=Escapes::*", "-XX:DisablePasses=escape-analysis,selects"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.errors, testing::HasSubstr(" after building:\nB0 v"));
  EXPECT_THAT(outcome.errors, testing::HasSubstr(" after jump-threading:"));
  EXPECT_THAT(outcome.errors,
              testing::Not(testing::ContainsRegex(" after (escape-analysis|selects):")));
}

TEST(OptimizerSwitches, RefuseAnUnknownPass) {
  const Outcome outcome = runEscapes({"-XX:DisablePasses=hoisting,dead-code"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors,
              testing::HasSubstr("no pass 'dead-code'. The passes are phi-types, "));
}

TEST(OptimizerSwitches, StopAtTheLimitAndNameTheLastMethod) {
  const ScratchFolder scratch;
  const Outcome outcome = runEscapes({"-XX:OptimizerLimit=3", "-Xlog:jit:file=" + scratch / "log"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.errors, testing::MatchesRegex("breve: optimization 3 is of [^ ]+::.*"));
  EXPECT_THAT(splitLines(readFile(scratch / "log")),
              testing::Contains(testing::ContainsRegex("compiled .*tier=optimizer"))
                  .Times(testing::AllOf(testing::Gt(0), testing::Le(3))));
}

}  // namespace
}  // namespace breve::test
