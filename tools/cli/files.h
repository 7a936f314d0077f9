// The files that the tools read. Each failure is a std::runtime_error that names the file.
#pragma once

#include <cerrno>
#include <filesystem>
#include <string>
#include <string_view>

#include "runtime/report/format/report.h"

namespace breve::tools {

namespace report = runtime::report;

// Such as "cannot read FILE: No such file or directory".
[[noreturn]] void failTo(std::string_view action, const std::filesystem::path& path,
                         int error = errno);

std::string readFile(const std::filesystem::path& path);

report::Report loadReport(const std::filesystem::path& path);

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
