// breve-inspect: runs a program with the VM's recorder on, or loads a report, and shows it.
#include <fmt/core.h>

#include "tools/cli/quantities.h"
#include "tools/cli/tool.h"
#include "tools/inspect/selection.h"
#include "tools/inspect/sources.h"
#include "tools/inspect/views.h"

namespace breve::tools {
namespace {

struct Inspection {
  report::Report report;
  int status = 0;  // the program's
};

Words recorderOptions(const InspectOptions& options) {
  Words words{"-Xshare:off"};  // so that what earlier runs saved does not change this one
  if (options.listings || !options.destinations.any()) {
    words.push_back(fmt::format("-XX:ReportListings={}", options.listings.value_or(0)));
  }
  if (options.methods.empty() && options.classes.empty() && !options.sites &&
      !options.destinations.any()) {
    words.emplace_back("-XX:ReportDetail=profile");
  }
  if (!options.methods.empty()) words.push_back("-XX:ReportMethod=" + options.methods);
  if (!options.classes.empty()) words.push_back("-XX:ReportClass=" + options.classes);
  // Optimized code counts nothing.
  if (options.sites) words = words + Words{"-XX:+CountCompiledCalls", "-XX:TopTier=template"};
  if (options.force) {
    words.push_back("-XX:ReportForcedTier=" + (options.tier.empty() ? "template" : options.tier));
  }
  return words;
}

Inspection record(const InspectOptions& options, const Words& extraOptions) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder / "report.json";
  const Ending ending = runProcess(Words{breveLauncher(), "-XX:Report=" + file.native()} +
                                   recorderOptions(options) + extraOptions + options.javaArguments);
  if (!std::filesystem::exists(file) || std::filesystem::is_empty(file)) {
    throw std::runtime_error(
        fmt::format("the VM ended with status {}, and left no report", ending.status));
  }
  return {loadReport(file), ending.status};
}

// A class on the class path can be shown without running anything.
Inspection obtain(const InspectOptions& options) {
  if (!options.load.empty()) return {loadReport(options.load)};
  if (!options.classes.empty()) {
    Inspection unrun = record(options, {"-XX:+ReportBeforeMain"});
    const report::Run& run = *unrun.report.run;
    const bool needsRun = !options.methods.empty() || options.sites || options.destinations.any() ||
                          (run.classes.empty() && run.classFailure.empty());
    if (!needsRun || run.program.empty()) return unrun;
  }
  Inspection inspection = record(options, {});
  if (inspection.status != 0 && !inspection.report.run->reachedMain) {
    throw std::runtime_error("the program could not start");
  }
  return inspection;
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
  options.destinations.check();
  checkSourcePath(options);
  auto [report, status] = obtain(options);
  if (!report.run) throw std::runtime_error("that is a comparison: breve-compare --load shows it");
  // A saved report names files only on the word of whoever made it.
  if (options.load.empty() || !options.sourcePath.empty()) addSources(*report.run, options);
  options.destinations.save(report);
  Terminal terminal(stdout, options.colour);
  show({terminal, *report.run, options});
  if (status != 0) {
    terminal.heading({fmt::format("The program ended with status {}.", status), Style::kNote});
  }
  return status;
}

}  // namespace
}  // namespace breve::tools

int main(int argc, char** argv) {
  return breve::tools::runTool("breve-inspect", breve::tools::inspect, argc, argv);
}
