// breve-inspect: runs a program with the VM's recorder on, or loads a report, and shows it.
#include <fmt/core.h>

#include <algorithm>

#include "tools/cli/destinations.h"
#include "tools/cli/quantities.h"
#include "tools/cli/tool.h"
#include "tools/inspect/selection.h"
#include "tools/inspect/sources.h"
#include "tools/inspect/views.h"

namespace breve::tools {
namespace {

Words recorderOptions(const InspectOptions& options) {
  Words words{"-Xshare:off"};  // so that what earlier runs saved does not change this one
  if (options.listings || !options.saves()) {
    words.push_back(fmt::format("-XX:ReportListings={}", options.listings.value_or(0)));
  }
  if (options.methods.empty() && options.classes.empty() && !options.sites && !options.saves()) {
    words.emplace_back("-XX:ReportDetail=profile");
  }
  if (!options.methods.empty()) words.push_back("-XX:ReportMethod=" + options.methods);
  if (!options.classes.empty()) words.push_back("-XX:ReportClass=" + options.classes);
  // Optimized code does not count receivers, so --sites stops at the template tier.
  if (options.sites) words = words + Words{"-XX:+CountCompiledCalls", "-XX:TopTier=template"};
  if (options.force) {
    words.push_back("-XX:ReportForcedTier=" + (options.tier.empty() ? "template" : options.tier));
  }
  return words;
}

[[noreturn]] void failWithoutReport(const InspectOptions& options, const Ending& ending) {
  const auto namesReport = [](const std::string& word) { return word.starts_with("-XX:Report="); };
  if (ending.signal == 0 && std::ranges::any_of(options.javaArguments, namesReport)) {
    throw std::runtime_error("-XX:Report took the report from the tool. Use --json in its place");
  }
  throw ProgramFailure(
      ending.isFailureToStart(nullptr)
          ? "the program could not start, and left no report"
          : fmt::format("the program {}, and left no report", ending.description()),
      ending.status == 0 ? 1 : ending.status);
}

report::Run record(const InspectOptions& options, const Destinations& destinations,
                   const Words& extraOptions) {
  const HeldSignals held;
  const TemporaryFolder folder;
  const std::filesystem::path file = folder / "report.json";
  const Ending ending =
      runProcess({.words = Words{breveLauncher(), "-XX:Report=" + file.native()} +
                           recorderOptions(options) + extraOptions + options.javaArguments,
                  .printsToErrors = destinations.takeStandardOutput(),
                  .isLeftAlone = true},
                 held);
  if (!std::filesystem::exists(file)) failWithoutReport(options, ending);
  report::Run run = *loadReport(file).run;
  if (ending.isFailureToStart(&run)) throw std::runtime_error("the program could not start");
  run.exitStatus = ending.status;
  return run;
}

// A class on the class path can be shown without running anything.
report::Report obtain(const InspectOptions& options, const Destinations& destinations) {
  if (!options.load.empty()) return loadReport(options.load);
  if (!options.classes.empty()) {
    report::Run unrun = record(options, destinations, {"-XX:+ReportBeforeMain"});
    const bool needsRun = !options.methods.empty() || options.sites || options.saves() ||
                          (unrun.classes.empty() && unrun.classFailure.empty());
    if (!needsRun || unrun.program.empty() || unrun.exitStatus != 0)
      return {.run = std::move(unrun)};
  }
  return {.run = record(options, destinations, {})};
}

void showMethods(const View& view) {
  const auto methods = selectMethods(view.run, view.options.methods);
  const size_t shown = std::min(methods.size(), view.options.top);
  for (const report::Method* method : std::span(methods).first(shown)) {
    (view.options.sites ? showSitesOf : showMethod)(view, *method);
  }
  if (shown == methods.size()) return;
  view.terminal.heading({fmt::format("These are the hottest {} of {} that match. --top shows more.",
                                     shown, grouped(methods.size())),
                         Style::kNote});
}

void show(const View& view) {
  const InspectOptions& options = view.options;
  if (!options.methods.empty()) {
    showMethods(view);
  } else if (options.sites) {
    showCostliestSites(view);
  } else if (options.classes.empty()) {
    showHottest(view);
  }
  if (options.classes.empty()) return;
  for (const report::Class* type : selectClasses(view.run, options.classes)) showClass(view, *type);
}

int inspect(std::span<char* const> commandLine) {
  const InspectOptions options = parseInspectOptions(commandLine);
  checkSourcePath(options);
  const Destinations destinations(options, report::Subject::kRun);
  report::Report report = obtain(options, destinations);
  if (!report.run) throw std::runtime_error("that is a comparison: breve-compare --load shows it");
  // A loaded report could name any file, so its sources are read only with --source-path.
  if (options.load.empty() || !options.sourcePath.empty()) addSources(*report.run, options);
  Terminal terminal(destinations.textStream(), options.colour);
  const uint32_t status = report.run->exitStatus;
  destinations.saveAndShow(report, [&] {
    show({terminal, *report.run, options});
    if (status == 0) return;
    terminal.heading({fmt::format("The program ended with status {}.", status), Style::kNote});
  });
  return options.load.empty() ? static_cast<int>(status) : 0;
}

}  // namespace
}  // namespace breve::tools

int main(int argc, char** argv) {
  return breve::tools::runTool("breve-inspect", breve::tools::inspect, argc, argv);
}
