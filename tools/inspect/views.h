// What breve-inspect prints. The views read only a report, so a saved one looks as a new one does.
#pragma once

#include <span>

#include "tools/cli/options.h"
#include "tools/cli/terminal.h"

namespace breve::tools {

struct View {
  Terminal& terminal;
  const report::Run& run;
  const InspectOptions& options;
};

void showHottest(const View& view);
void showMethod(const View& view, const report::Method& method);
void showCostliestSites(const View& view);
void showSitesOf(const View& view, const report::Method& method);
void showClass(const View& view, const report::Class& type);

}  // namespace breve::tools
