#include "tools/compare/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "tools/cli/profiles.h"
#include "tools/cli/quantities.h"
#include "tools/cli/ranking.h"

namespace breve::tools {
namespace {

using report::Configuration;
using report::Measurement;

// By chance alone, the ranges of two sets of three runs lie apart one time in ten.
constexpr size_t kFewestRunsToJudge = 3;

struct Spread {
  uint64_t least;
  uint64_t median;
  uint64_t most;

  bool overlaps(const Spread& other) const { return least <= other.most && other.least <= most; }
};

// Nothing if no run has the figure.
template <typename Figure>
std::optional<Spread> spreadOf(const Configuration& configuration, Figure Measurement::* figure) {
  std::vector<uint64_t> values;
  for (const Measurement& run : configuration.measurements) {
    if (const std::optional<uint64_t> value = run.*figure) values.push_back(*value);
  }
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  return Spread{values.front(), (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2,
                values.back()};
}

Spread timesOf(const Configuration& configuration) {
  return *spreadOf(configuration, &Measurement::wallTime);
}

void showTimes(Terminal& terminal, const std::vector<Configuration>& configurations) {
  const auto baseline = static_cast<double>(timesOf(configurations.front()).median);
  uint64_t best = UINT64_MAX;
  for (const Configuration& each : configurations) {
    if (each.failure.empty()) best = std::min(best, timesOf(each).median);
  }
  Table table("<>>>>>>>", {"", "median", "spread", "speed-up", "CPU", "peak memory", "compiling",
                           "collecting"});
  for (const Configuration& each : configurations) {
    const auto median = [&](auto figure) {
      const auto spread = spreadOf(each, figure);
      return spread ? duration(spread->median) : "-";
    };
    if (!each.failure.empty()) {
      table.add({each.name, {"failed", Style::kHot}});
      continue;
    }
    const Spread time = timesOf(each);
    const Style style = time.median == best ? Style::kSource : Style::kPlain;
    const double speedUp = baseline / static_cast<double>(std::max<uint64_t>(time.median, 1));
    table.add(
        {{each.name, style},
         {duration(time.median), style},
         each.measurements.size() == 1 ? "-" : "±" + share(time.most - time.least, 2 * time.median),
         {configurations.front().failure.empty() ? fmt::format("{:.2f}x", speedUp) : "-", style},
         median(&Measurement::cpuTime),
         memory(spreadOf(each, &Measurement::peakMemory)->median),
         median(&Measurement::compileTime),
         median(&Measurement::collectTime)});
  }
  table.print(terminal);
}

void showNoise(Terminal& terminal, const std::vector<Configuration>& configurations) {
  if (configurations.front().measurements.size() < kFewestRunsToJudge) {
    terminal.line({"  So few runs cannot tell a difference from noise.", Style::kNote});
    return;
  }
  for (auto first = configurations.begin(); first != configurations.end(); ++first) {
    std::string others;
    for (auto second = first + 1; second != configurations.end(); ++second) {
      if (first->failure.empty() && second->failure.empty() &&
          timesOf(*first).overlaps(timesOf(*second))) {
        others += (others.empty() ? "" : ", ") + second->name;
      }
    }
    if (others.empty()) continue;
    terminal.line({fmt::format("  Within the noise of {}: {}", first->name, others), Style::kNote});
  }
}

// A method's time in each column, and its largest share of any.
struct MethodRow {
  std::vector<uint64_t> times;
  double weight = 0;
  uint64_t samples = 0;
};

std::vector<std::pair<std::string, MethodRow>> rankMethods(
    const std::vector<const report::Run*>& profiles) {
  std::map<std::string, MethodRow> rows;
  for (size_t column = 0; column < profiles.size(); ++column) {
    const report::Run& run = *profiles[column];
    for (const report::Method& method : run.methods) {
      if (method.samples.empty()) continue;
      // The number in a hidden class's name differs from run to run.
      const std::string holder = method.holder.substr(0, method.holder.find('/'));
      MethodRow& row = rows[holder + "::" + method.name + method.parameters];
      row.samples += report::total(method.samples);
      row.times.resize(profiles.size());
      row.times[column] += timeOf(report::total(method.samples), run);
      row.weight = std::max(row.weight, static_cast<double>(row.times[column]) /
                                            static_cast<double>(run.cpuTime + 1));
    }
  }
  std::erase_if(rows, [](const auto& row) { return row.second.samples < 2; });  // mere chance
  std::vector<std::pair<std::string, MethodRow>> ranked(rows.begin(), rows.end());
  rank(ranked, [](auto& row) { return row.second.weight; });
  return ranked;
}

void showMethods(Terminal& terminal, const std::vector<Configuration>& configurations,
                 size_t most) {
  std::vector<const report::Run*> profiles;
  std::vector<std::string> headings;
  Table activities("<<");
  for (const Configuration& each : configurations) {
    if (!each.profile || !each.failure.empty()) continue;
    profiles.push_back(&*each.profile);
    headings.push_back(each.name);
    activities.add({each.name, describeShares(each.profile->samples)});
  }
  if (profiles.empty() || most == 0) return;
  terminal.heading({"Where the CPU time went", Style::kStrong});
  activities.print(terminal);
  headings.emplace_back("method, without its callees");
  Table table(std::string(profiles.size(), '>') + '<', headings);
  const auto ranked = rankMethods(profiles);
  for (const auto& [name, row] : std::span(ranked).first(std::min(most, ranked.size()))) {
    std::vector<Text> cells;
    cells.reserve(headings.size());
    for (const uint64_t time : row.times) cells.emplace_back(time == 0 ? "-" : duration(time));
    cells.emplace_back(name);
    table.add(std::move(cells));
  }
  terminal.line();
  table.print(terminal);
}

void showErrors(Terminal& terminal, const std::string& title,
                const std::vector<std::string>& lines) {
  terminal.heading({title + (lines.empty() ? "." : ". Its standard error:"), Style::kHot});
  for (const std::string& line : lines) terminal.line("  " + line);
}

void showFailures(Terminal& terminal, const report::Comparison& comparison) {
  if (comparison.threw || comparison.exitStatus != 0) {
    showErrors(terminal,
               comparison.threw
                   ? "A THREAD THREW AN EXCEPTION, so the times may be of unfinished work"
                   : "THE PROGRAM FAILED, so the times may be of unfinished work",
               comparison.errors);
  }
  for (const Configuration& each : comparison.configurations) {
    if (each.failure.empty()) continue;
    showErrors(terminal, fmt::format("A run of \"{}\" {}", each.name, each.failure), each.errors);
  }
}

void showVerdict(Terminal& terminal, const report::Comparison& comparison) {
  if (comparison.disagreements.empty()) {
    terminal.heading(
        {fmt::format("Every run {} with status {}.",
                     comparison.outputIgnored ? "ended" : "printed the same output and ended",
                     comparison.exitStatus),
         comparison.exitStatus == 0 ? Style::kPlain : Style::kNote});
    return;
  }
  terminal.heading({"THE RUNS DISAGREE, so their times may not be comparable:", Style::kHot});
  for (const std::string& line : comparison.disagreements)
    terminal.line({"  " + line, Style::kHot});
}

}  // namespace

void showComparison(Terminal& terminal, const report::Comparison& comparison, size_t mostMethods) {
  std::string command;
  for (const std::string& word : comparison.arguments)
    command += (command.empty() ? "" : " ") + word;
  const std::vector<Configuration>& configurations = comparison.configurations;
  terminal.heading(
      Text(command, Style::kStrong) +
      fmt::format(": {} of each", counted(configurations[0].measurements.size(), "run")));
  showTimes(terminal, configurations);
  showNoise(terminal, configurations);
  showMethods(terminal, configurations, mostMethods);
  showFailures(terminal, comparison);
  showVerdict(terminal, comparison);
}

}  // namespace breve::tools
