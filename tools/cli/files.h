// The files that the tools read and write. Each failure is a std::runtime_error that names the
// file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "runtime/report/format/report.h"

namespace breve::tools {

namespace report = runtime::report;

std::string readFile(const std::filesystem::path& path);
// What was there stays until all of `content` is written.
void writeFile(const std::filesystem::path& path, std::string_view content);

report::Report loadReport(const std::filesystem::path& path);

// Where a report is to be saved. An empty path asks for nothing.
struct Destinations {
  std::filesystem::path json;
  std::filesystem::path html;

  bool any() const { return !json.empty() || !html.empty(); }
  // So that a mistyped path does not waste a long run.
  void check() const;
  void save(const report::Report& report) const;
};

// A private folder, which is removed with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace breve::tools
