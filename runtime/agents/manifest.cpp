#include "runtime/agents/manifest.h"

#include <strings.h>

namespace breve::runtime {
namespace {

// A line ends with CR, LF or both.
std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

// With the lines that continue it, each of which starts with a space. Empty at a section's end.
std::string takeHeader(std::string_view& text) {
  std::string header(takeLine(text));
  while (!header.empty() && text.starts_with(' ')) header += takeLine(text).substr(1);
  return header;
}

std::string trimmed(std::string text) {
  constexpr const char* kBlanks = " \t";
  text.erase(text.find_last_not_of(kBlanks) + 1);
  return text.erase(0, text.find_first_not_of(kBlanks));
}

}  // namespace

std::string mainAttribute(std::string_view manifest, std::string_view name) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (manifest.starts_with(kByteOrderMark)) manifest.remove_prefix(kByteOrderMark.size());
  const std::string lead = std::string(name) + ':';
  for (std::string header; !(header = takeHeader(manifest)).empty();) {
    if (strncasecmp(header.c_str(), lead.c_str(), lead.size()) == 0) {
      return trimmed(header.substr(lead.size()));
    }
  }
  return {};
}

}  // namespace breve::runtime
