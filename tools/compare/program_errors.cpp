#include "tools/compare/program_errors.h"

#include <algorithm>
#include <deque>
#include <fstream>

namespace breve::tools {
namespace {

constexpr size_t kMostLines = 200;
constexpr size_t kLongestLine = 2000;

// The class library prints the first, and the VM the second when there is no memory for that.
bool tellsOfUncaughtException(const std::string& line) {
  return line.find("Exception in thread \"") != std::string::npos ||
         line.find("thrown from the UncaughtExceptionHandler in thread \"") != std::string::npos;
}

}  // namespace

ProgramErrors readProgramErrors(const std::filesystem::path& file) {
  std::deque<std::string> kept;
  bool hasException = false;
  bool lacksStart = false;
  bool lacksEnd = false;
  std::ifstream text(file);
  for (std::string line; !lacksEnd && std::getline(text, line);) {
    hasException = hasException || tellsOfUncaughtException(line);
    if (line.ends_with('\r')) line.pop_back();
    if (line.size() > kLongestLine) line = line.substr(0, kLongestLine) + "...";
    std::ranges::replace(line, '\t', ' ');
    if (kept.size() == kMostLines) {
      lacksEnd = tellsOfUncaughtException(kept.front());
      if (lacksEnd) continue;
      lacksStart = true;
      kept.pop_front();
    }
    kept.push_back(line);
  }
  if (lacksStart) kept.emplace_front("...");
  if (lacksEnd) kept.emplace_back("...");
  return {{kept.begin(), kept.end()}, hasException};
}

}  // namespace breve::tools
