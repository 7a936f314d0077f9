#include "tools/cli/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "runtime/report/format/json.h"
#include "tools/page/page.h"

namespace breve::tools {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path, int error = errno) {
  throw std::runtime_error(
      fmt::format("cannot {} {}: {}", action, path.native(), std::strerror(error)));
}

}  // namespace

std::string readFile(const fs::path& path) {
  if (fs::is_directory(path)) fail("read", path, EISDIR);
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail("read", path);
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

void writeFile(const fs::path& path, std::string_view content) {
  // A device, a pipe or a link is written through.
  const fs::file_status status = fs::symlink_status(path);
  const bool replaces = !fs::exists(status) || fs::is_regular_file(status);
  const fs::path draft = replaces ? fs::path(fmt::format("{}.{}", path.native(), getpid())) : path;
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  if (file && (!replaces || std::rename(draft.c_str(), path.c_str()) == 0)) return;
  const int error = errno;
  if (replaces) unlink(draft.c_str());
  fail("write", path, error);
}

report::Report loadReport(const fs::path& path) {
  try {
    return report::fromJson(readFile(path));
  } catch (const report::FormatError& error) {
    throw std::runtime_error(fmt::format("cannot load {}: {}", path.native(), error.what()));
  }
}

void Destinations::check() const {
  for (const fs::path& path : {json, html}) {
    if (path.empty()) continue;
    if (fs::is_directory(path)) fail("write", path, EISDIR);
    const fs::path needed = fs::exists(path) ? path : fs::absolute(path).parent_path();
    if (access(needed.c_str(), W_OK) != 0) fail("write", path);
  }
}

void Destinations::save(const report::Report& report) const {
  if (!any()) return;
  const std::string text = report::toJson(report);
  if (!json.empty()) writeFile(json, text + '\n');
  if (!html.empty()) writeFile(html, pageOf(text));
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::absolute(fs::temp_directory_path()) / "breve-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("create", name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace breve::tools
