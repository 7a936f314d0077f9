// Loads a saved report, and shows it in every way that the tools can.
#include <cstdio>

#include "runtime/report/format/json.h"
#include "tests/fuzz/readers/fuzz_target.h"
#include "tools/compare/tables.h"
#include "tools/inspect/views.h"
#include "tools/page/page.h"

namespace breve::test {
namespace {

namespace report = runtime::report;

void showRun(tools::Terminal& terminal, const report::Run& run) {
  const tools::InspectOptions options{.allVersions = true};
  const tools::View view{terminal, run, options};
  showHottest(view);
  showCostliestSites(view);
  for (const report::Method& method : run.methods) {
    showMethod(view, method);
    showSitesOf(view, method);
  }
  for (const report::Class& type : run.classes) showClass(view, type);
}

}  // namespace

void readInput(std::span<const uint8_t> input) {
  static FILE* const nowhere = std::fopen("/dev/null", "we");
  report::Report loaded;
  try {
    loaded = report::fromJson({reinterpret_cast<const char*>(input.data()), input.size()});
  } catch (const report::FormatError&) {
    return;
  }
  tools::Terminal terminal(nowhere, tools::Colour::kAlways);
  if (loaded.run) showRun(terminal, *loaded.run);
  if (loaded.comparison) showComparison(terminal, *loaded.comparison, tools::ToolOptions().top);
  tools::pageOf(report::toJson(loaded));
}

}  // namespace breve::test
