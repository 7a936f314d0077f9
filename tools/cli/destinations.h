// What --json and --html write.
#pragma once

#include <functional>
#include <optional>

#include "runtime/report/format/output.h"
#include "tools/cli/options.h"

namespace breve::tools {

class Destinations {
 public:
  // Throws std::runtime_error if either could not be written, so that no long run is wasted.
  Destinations(const ToolOptions& options, report::Subject subject);

  // Whether --json or --html goes to standard output. If so, all other text goes to standard error.
  bool takeStandardOutput() const;
  FILE* textStream() const { return takeStandardOutput() ? stderr : stdout; }

  // Saves and then shows. Each step is taken even if an earlier one fails, as a run is costly to
  // repeat. Throws std::runtime_error afterwards, with all the failures.
  void saveAndShow(const report::Report& report, const std::function<void()>& show) const;

 private:
  std::optional<report::Output> json_;
  std::optional<report::Output> html_;
};

}  // namespace breve::tools
