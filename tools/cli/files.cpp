#include "tools/cli/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "runtime/report/format/json.h"

namespace breve::tools {

namespace fs = std::filesystem;

void failTo(std::string_view action, const fs::path& path, int error) {
  throw std::runtime_error(
      fmt::format("cannot {} {}: {}", action, path.native(), std::strerror(error)));
}

std::string readFile(const fs::path& path) {
  if (fs::is_directory(path)) failTo("read", path, EISDIR);
  const std::ifstream file(path, std::ios::binary);
  if (!file) failTo("read", path);
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

report::Report loadReport(const fs::path& path) {
  try {
    return report::fromJson(readFile(path));
  } catch (const report::FormatError& error) {
    throw std::runtime_error(fmt::format("cannot load {}: {}", path.native(), error.what()));
  }
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::absolute(fs::temp_directory_path()) / "breve-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) failTo("create", name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace breve::tools
