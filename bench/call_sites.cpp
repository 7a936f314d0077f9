// The cost of each kind of call site in the template tier, with inline caches on and off. That
// switch holds for a whole process, so each case runs programs/CallSites.java in one of its own.
#include <benchmark/benchmark.h>

#include <chrono>
#include <string>

#include "tests/harness/process.h"

namespace breve::bench {
namespace {

void timeSite(benchmark::State& state, const char* kind, int receiverClasses) {
  const char* caches = state.range() != 0 ? "-XX:+InlineCaches" : "-XX:-InlineCaches";
  while (state.KeepRunning()) {
    const test::Outcome outcome = test::run(
        {.words = {BREVE_BENCH_LAUNCHER, "-XX:TopTier=template", caches, "-cp", BREVE_BENCH_CLASSES,
                   "CallSites", kind, std::to_string(receiverClasses)}});
    if (outcome.status != 0) return state.SkipWithError(outcome.errors.c_str());
    const std::chrono::duration<double, std::nano> pass(std::stod(outcome.output));
    state.SetIterationTime(std::chrono::duration<double>(pass).count());
  }
}

void addSite(const std::string& name, const char* kind, int receiverClasses) {
  benchmark::RegisterBenchmark(("call/" + name).c_str(), timeSite, kind, receiverClasses)
      ->ArgName("caches")
      ->Arg(1)
      ->Arg(0)
      ->UseManualTime()
      ->Iterations(1);
}

[[gnu::constructor]] void addSites() {
  addSite("static", "static", 1);
  addSite("final", "final", 1);
  for (const char* kind : {"virtual", "interface"}) {
    addSite(std::string(kind) + "/monomorphic", kind, 1);
    addSite(std::string(kind) + "/polymorphic", kind, 3);
    addSite(std::string(kind) + "/megamorphic", kind, 6);
  }
}

}  // namespace
}  // namespace breve::bench
