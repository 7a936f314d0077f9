// breve-compare: times a program under each tier, or loads such a comparison, and shows it.
#include "tools/cli/destinations.h"
#include "tools/cli/tool.h"
#include "tools/compare/tables.h"
#include "tools/compare/trials.h"

namespace breve::tools {
namespace {

int compare(std::span<char* const> commandLine) {
  const CompareOptions options = parseCompareOptions(commandLine);
  const Destinations destinations(options, report::Subject::kComparison);
  const report::Report report = options.load.empty()
                                    ? report::Report{.comparison = runTrials(options)}
                                    : loadReport(options.load);
  if (!report.comparison)
    throw std::runtime_error("that is one run: breve-inspect --load shows it");
  const report::Comparison& comparison = *report.comparison;
  Terminal terminal(destinations.textStream(), options.colour);
  destinations.saveAndShow(report, [&] { showComparison(terminal, comparison, options.top); });
  if (!comparison.disagreements.empty()) throw std::runtime_error("the runs disagree");
  if (!options.load.empty()) return 0;
  if (comparison.threw) throw std::runtime_error("a thread of the program threw an exception");
  return static_cast<int>(comparison.exitStatus);
}

}  // namespace
}  // namespace breve::tools

int main(int argc, char** argv) {
  return breve::tools::runTool("breve-compare", breve::tools::compare, argc, argv);
}
