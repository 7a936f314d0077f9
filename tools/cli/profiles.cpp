#include "tools/cli/profiles.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/cli/quantities.h"

namespace breve::tools {

std::string describeShares(const report::Samples& samples) {
  std::vector<std::pair<uint64_t, std::string_view>> ranked;
  for (const auto& [activity, count] : samples) ranked.emplace_back(count, activity);
  std::ranges::sort(ranked, std::greater{});
  const uint64_t whole = report::total(samples);
  std::string text;
  for (const auto& [count, activity] : ranked) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", activity, share(count, whole));
  }
  return text;
}

uint64_t timeOf(uint64_t samples, const report::Run& run) {
  const uint64_t whole = std::max({report::total(run.samples), samples, uint64_t{1}});
  return static_cast<uint64_t>(static_cast<double>(run.cpuTime) * static_cast<double>(samples) /
                               static_cast<double>(whole));
}

}  // namespace breve::tools
