#include "tools/cli/destinations.h"

#include <fmt/core.h>
#include <unistd.h>

#include "runtime/report/format/json.h"
#include "tools/cli/signals.h"
#include "tools/page/page.h"

namespace breve::tools {
namespace {

std::optional<report::Output> outputAt(const std::filesystem::path& name, report::Kind kind,
                                       const ToolOptions& options) {
  if (name.empty()) return std::nullopt;
  for (const std::filesystem::path& input : {options.load, options.input}) {
    std::error_code absent;
    if (is_regular_file(name, absent) && equivalent(name, input, absent)) {
      throw std::runtime_error(
          fmt::format("cannot write {}: it is also the input. Choose another name", name.native()));
    }
  }
  return report::Output(name, kind);
}

}  // namespace

Destinations::Destinations(const ToolOptions& options, report::Subject subject)
    : json_(outputAt(options.json, {subject, report::Form::kJson}, options)),
      html_(outputAt(options.html, {subject, report::Form::kPage}, options)) {
  if (json_ && html_ && json_->collidesWith(*html_)) {
    throw std::runtime_error(
        fmt::format("cannot write {}: --json goes there too", html_->name().native()));
  }
}

bool Destinations::takeStandardOutput() const {
  return (json_ && json_->sharesStream(STDOUT_FILENO)) ||
         (html_ && html_->sharesStream(STDOUT_FILENO));
}

void Destinations::saveAndShow(const report::Report& report,
                               const std::function<void()>& show) const {
  std::string failures;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const std::runtime_error& error) {
      failures.append(failures.empty() ? "" : "; ").append(error.what());
    }
  };
  if (json_ || html_) {
    const std::string text = report::toJson(report);
    const IgnoredWriteSignals ignored;
    if (json_) attempt([&] { json_->write(text + '\n'); });
    if (html_) attempt([&] { html_->write(pageOf(text)); });
  }
  attempt(show);
  if (!failures.empty()) throw std::runtime_error(failures);
}

}  // namespace breve::tools
