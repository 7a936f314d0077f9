// breve-compare: times a program under each tier, or loads such a comparison, and shows it.
#include "tools/cli/tool.h"
#include "tools/compare/tables.h"
#include "tools/compare/trials.h"

namespace breve::tools {
namespace {

int compare(std::span<char* const> commandLine) {
  const CompareOptions options = parseCompareOptions(commandLine);
  options.destinations.check();
  const report::Report report = options.load.empty()
                                    ? report::Report{.comparison = runTrials(options)}
                                    : loadReport(options.load);
  if (!report.comparison)
    throw std::runtime_error("that is one run: breve-inspect --load shows it");
  options.destinations.save(report);
  Terminal terminal(stdout, options.colour);
  showComparison(terminal, *report.comparison, options.top);
  if (!report.comparison->disagreements.empty()) throw std::runtime_error("the runs disagree");
  return 0;
}

}  // namespace
}  // namespace breve::tools

int main(int argc, char** argv) {
  return breve::tools::runTool("breve-compare", breve::tools::compare, argc, argv);
}
