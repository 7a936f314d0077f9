#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "tools/cli/quantities.h"
#include "tools/cli/ranking.h"
#include "tools/inspect/views.h"

namespace breve::tools {
namespace {

using report::Site;

constexpr auto kStatesByCost =
    std::to_array<std::string_view>({"megamorphic", "polymorphic", "monomorphic"});

// The JDK has hundreds of sites that ran only while it started. A site of the JDK is ranked only if
// it has at least 1/kLibraryFraction of the busiest site's calls.
constexpr uint64_t kLibraryFraction = 100;

size_t rankOf(const Site& site) {
  return std::ranges::find(kStatesByCost, site.state) - kStatesByCost.begin();
}

Text describeState(const Site& site) {
  if (site.state == "unlinked") return {"never ran", Style::kFaint};
  if (site.state == "direct") return Text("direct", Style::kSource) + " call of " + site.target;
  const std::string slot =
      site.slot ? fmt::format("{} slot {}", site.dispatch, *site.slot) : "no slot";
  if (site.state == "empty") return fmt::format("by {}; receivers were not recorded", slot);
  constexpr std::array kStyles = {Style::kHot, Style::kNote, Style::kSource, Style::kPlain};
  return Text(site.state, kStyles[rankOf(site)]) +
         fmt::format(", {}, {}", counted(site.calls(), "call"), slot);
}

void showReceivers(const View& view, const Site& site) {
  std::vector<report::Receiver> receivers = site.receivers;
  rank(receivers, &report::Receiver::calls);
  Table table(">><<");
  for (const report::Receiver& receiver : receivers) {
    table.add({grouped(receiver.calls),
               share(receiver.calls, site.calls()),
               {receiver.type, Style::kName},
               "-> " + receiver.target});
  }
  if (site.otherCalls != 0) {
    table.add({grouped(site.otherCalls), share(site.otherCalls, site.calls()), "other classes",
               "-> by " + site.dispatch});
  }
  table.print(view.terminal, 6);
}

void showHistory(const View& view, const Site& site) {
  Table table("><<<");
  for (const report::Transition& step : site.history) {
    table.add({{"at " + duration(step.time), Style::kFaint},
               {step.state, Style::kFaint},
               {fmt::format("on meeting {} ({})", step.receiver, step.tier), Style::kFaint}});
  }
  table.print(view.terminal, 6);
}

void showSite(const View& view, const Site& site) {
  view.terminal.line(
      Text(site.line == 0 ? "  " : fmt::format("  line {}, ", site.line), Style::kFaint) +
      Text(fmt::format("bci {}: ", site.bci), Style::kFaint) +
      Text(site.instruction, Style::kBytecode));
  Text state = "    " + describeState(site);
  if (site.samples != 0 && view.options.methods.empty()) {
    state += fmt::format(", {} of the time", share(site.samples, report::total(view.run.samples)));
  }
  view.terminal.line(state);
  showReceivers(view, site);
  if (site.history.size() > 1) showHistory(view, site);
}

void warnOfPartialCounts(const View& view) {
  if (!view.run.inlineCaches) {
    view.terminal.line({"  Inline caches were off, so no receivers were recorded.", Style::kNote});
  } else if (!view.run.countedCalls) {
    view.terminal.line(
        {"  Recorded without --sites, so most calls from compiled code are not counted.",
         Style::kNote});
  }
}

}  // namespace

void showCostliestSites(const View& view) {
  std::vector<std::pair<const report::Method*, const Site*>> sites;
  uint64_t mostCalls = 0;
  for (const report::Method& method : view.run.methods) {
    for (const Site& site : method.sites) {
      if (rankOf(site) == kStatesByCost.size()) continue;
      sites.emplace_back(&method, &site);
      mostCalls = std::max(mostCalls, site.calls());
    }
  }
  std::erase_if(sites, [&](const auto& each) {
    return each.first->library && each.second->calls() < mostCalls / kLibraryFraction;
  });
  rank(sites, [](const auto& each) {
    return std::tuple(kStatesByCost.size() - rankOf(*each.second), each.second->calls(),
                      each.second->samples);
  });
  Text heading("Call sites", Style::kStrong);
  const char* separator = ": ";
  for (const std::string_view state : kStatesByCost) {
    const auto count = view.run.siteStates.find(state);
    if (count == view.run.siteStates.end()) continue;
    heading +=
        fmt::format("{}{} {}", std::exchange(separator, ", "), grouped(count->second), state);
  }
  view.terminal.heading(heading);
  warnOfPartialCounts(view);
  for (const auto& [method, site] :
       std::span(sites).first(std::min(sites.size(), view.options.top))) {
    view.terminal.heading({method->title(), Style::kStrong});
    showSite(view, *site);
  }
}

void showSitesOf(const View& view, const report::Method& method) {
  view.terminal.heading({method.title(), Style::kStrong});
  warnOfPartialCounts(view);
  if (method.sites.empty()) view.terminal.line("  No call sites were recorded.");
  for (const Site& site : method.sites) showSite(view, site);
}

}  // namespace breve::tools
