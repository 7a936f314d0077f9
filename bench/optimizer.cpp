// How fast the optimizer compiles. It needs profiles, so it is measured within a real program:
// javac compiling the project's Java tests. The times are the VM's own, from request to installed
// code.
#include <benchmark/benchmark.h>

#include <filesystem>
#include <regex>

#include "tests/harness/process.h"

namespace breve::bench {
namespace {

using benchmark::Counter;

test::Words javacCommand(const test::ScratchFolder& output) {
  test::Words words = {BREVE_BENCH_LAUNCHER,
                       "-Xshare:off",
                       "-XX:-BackgroundCompilation",
                       "-Xlog:jit",
                       "com.sun.tools.javac.Main",
                       "--add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED",
                       "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                       "-encoding",
                       "UTF-8",
                       "-d",
                       output.path()};
  for (const char* folder : {"support", "bytecodes"}) {
    for (const auto& file : std::filesystem::directory_iterator(
             std::filesystem::path(BREVE_BENCH_JAVA_TESTS) / folder)) {
      if (file.is_regular_file()) words.push_back(file.path());
    }
  }
  return words;
}

void optimizeJavac(benchmark::State& state) {
  const std::regex compiled(R"( tier=optimizer .* time=(\d+)us bytecode=(\d+)$)");
  while (state.KeepRunning()) {
    const test::ScratchFolder output;
    const test::Outcome outcome = test::run({.words = javacCommand(output)});
    if (outcome.status != 0) return state.SkipWithError("javac failed");
    double microseconds = 0;
    double bytecode = 0;
    for (const std::string& line : test::splitLines(outcome.errors)) {
      std::smatch match;
      if (!std::regex_search(line, match, compiled)) continue;
      microseconds += std::stod(match[1]);
      bytecode += std::stod(match[2]);
      state.counters["methods"] += 1;
    }
    state.SetIterationTime(microseconds / 1e6);
    state.counters["bytecode"] = Counter(bytecode, Counter::kIsRate);
  }
}

BENCHMARK(optimizeJavac)
    ->Name("compileRate/optimizer")
    ->Unit(benchmark::kMillisecond)
    ->UseManualTime()
    ->Iterations(1);

}  // namespace
}  // namespace breve::bench
