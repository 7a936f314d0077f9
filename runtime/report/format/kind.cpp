#include "runtime/report/format/kind.h"

#include <nlohmann/json.hpp>
#include <string>

namespace breve::runtime::report {
namespace {

using Json = nlohmann::json;

// These two must match tools/page/parts.cpp.in. Only the page's head and style lie between them.
constexpr std::string_view kPageStart = "<!doctype html>";
constexpr std::string_view kBeforeJson = R"(<script type="application/json" id="report">)";
constexpr size_t kLongestPageHead = size_t{64} * 1024;

bool seekJsonInPage(FILE* file) {
  std::string head(kLongestPageHead, '\0');
  head.resize(std::fread(head.data(), 1, head.size(), file));
  const size_t place = head.find(kBeforeJson);
  return head.starts_with(kPageStart) && place != std::string::npos &&
         std::fseek(file, static_cast<long>(place + kBeforeJson.size()), SEEK_SET) == 0;
}

// Whether the file goes on with a JSON object in Breve's report format that has that member.
bool holdsReportWith(FILE* file, std::string_view member) {
  struct Recognized : std::exception {};  // the parser has no other way to stop early
  std::string key;
  bool hasFormat = false;
  bool hasMember = false;
  const auto look = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth != 1) return depth == 0;  // and nothing deeper is kept
    if (event == Json::parse_event_t::key) key = parsed.get<std::string>();
    hasMember |= key == member;
    hasFormat |= key == "format" && parsed == kFormatName;
    if (hasFormat && hasMember) throw Recognized();
    return true;
  };
  try {
    std::ignore = Json::parse(file, look, /*allow_exceptions=*/false);
    return false;
  } catch (const Recognized&) {
    return true;
  }
}

}  // namespace

std::string_view Kind::description() const {
  if (subject == Subject::kRun) {
    return form == Form::kJson ? "a report of one run" : "a page of breve-inspect";
  }
  return form == Form::kJson ? "a report of breve-compare" : "a page of breve-compare";
}

bool Kind::isKindOf(FILE* file) const {
  return (form == Form::kJson || seekJsonInPage(file)) &&
         holdsReportWith(file, subject == Subject::kRun ? "run" : "comparison");
}

}  // namespace breve::runtime::report
