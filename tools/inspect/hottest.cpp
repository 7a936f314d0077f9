#include <fmt/core.h>

#include <algorithm>

#include "tools/cli/profiles.h"
#include "tools/cli/quantities.h"
#include "tools/cli/ranking.h"
#include "tools/inspect/views.h"

namespace breve::tools {
namespace {

// With fewer, a share of 10% is uncertain by more than a third of itself.
constexpr uint64_t kFewSamples = 100;

void showTotals(const View& view, uint64_t samples) {
  const report::Run& run = view.run;
  uint64_t compilations = 0;
  uint64_t deoptimizations = 0;
  for (const report::Method& method : run.methods) {
    compilations += method.compilations.size();
    for (const auto& each : method.deoptimizations) deoptimizations += each.count;
  }
  view.terminal.heading(Text(run.program, Style::kStrong) +
                        fmt::format(": {}, {} of CPU, {}", duration(run.wallTime),
                                    duration(run.cpuTime), counted(samples, "sample")));
  if (samples != 0) view.terminal.line("  " + describeShares(run.samples));
  view.terminal.line(
      fmt::format("  {} in {}, {}, {} in {}", counted(compilations, "compilation"),
                  duration(run.compileTime), counted(deoptimizations, "deoptimization"),
                  counted(run.collections.size(), "collection"), duration(run.collectTime)));
}

std::string lastTierOf(const report::Method& method) {
  const auto routine = method.samples.find(report::kRoutine);
  if (routine != method.samples.end() && 2 * routine->second > report::total(method.samples))
    return routine->first;
  if (method.samples.contains(report::kNative)) return std::string(report::kNative);
  return method.compilations.empty() ? "interpreter" : method.compilations.back().tier;
}

}  // namespace

void showHottest(const View& view) {
  const uint64_t samples = report::total(view.run.samples);
  showTotals(view, samples);
  std::vector<const report::Method*> methods;
  for (const report::Method& method : view.run.methods) {
    if (!method.samples.empty()) methods.push_back(&method);
  }
  rank(methods, [](const report::Method* method) {
    return std::pair(report::total(method->samples), method->samplesWithCallees);
  });
  methods.resize(std::min(methods.size(), view.options.top));
  Table table(">><><", {"self", "with callees", "tier", "code", "method"});
  for (const report::Method* method : methods) {
    const auto& code = method->compilations;
    table.add({{share(report::total(method->samples), samples), Style::kStrong},
               share(method->samplesWithCallees, samples),
               lastTierOf(*method),
               code.empty() ? "" : grouped(code.back().size) + " B",
               {method->title(), method->library ? Style::kPlain : Style::kName}});
  }
  view.terminal.heading({"Hottest methods", Style::kStrong});
  table.print(view.terminal);
  if (samples < kFewSamples) {
    view.terminal.line({"  So few samples give only a rough picture.", Style::kNote});
  }
}

}  // namespace breve::tools
