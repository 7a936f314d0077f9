#include "tools/compare/program_errors.h"

#include <algorithm>
#include <array>
#include <deque>
#include <fstream>

namespace breve::tools {
namespace {

constexpr size_t kMostLines = 200;
constexpr size_t kLongestLine = 2000;

constexpr auto kSignsOfException = std::to_array<std::string_view>({
    "Exception in thread \"",                                 // from the class library
    "thrown from the UncaughtExceptionHandler in thread \"",  // if there is no memory for that
    "Terminating due to java.lang.OutOfMemoryError",          // -XX:+ExitOnOutOfMemoryError
});

bool tellsOfUncaughtException(const std::string& line) {
  return std::ranges::any_of(kSignsOfException,
                             [&](auto sign) { return line.find(sign) != std::string::npos; });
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
