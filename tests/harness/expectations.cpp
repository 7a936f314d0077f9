#include "tests/harness/expectations.h"

#include <gmock/gmock.h>

#include <sstream>
#include <stdexcept>

namespace breve::test {
namespace {

// The words before a remark in parentheses.
Words splitWords(const std::string& text) {
  Words words;
  std::istringstream stream(text);
  for (std::string word; stream >> word && !word.starts_with('(');) words.push_back(word);
  return words;
}

void addComment(Expectations& expectations, const std::string& key, const std::string& value) {
  if (key == "expect") {
    expectations.output += value + '\n';
  } else if (key == "expect-error") {
    expectations.errorPatterns.push_back(value);
  } else if (key == "expect-log") {
    expectations.logPatterns.push_back(value);
  } else if (key == "reject-log") {
    expectations.rejectedLogPatterns.push_back(value);
  } else if (key == "exit") {
    expectations.status = std::stoi(value);
  } else if (key == "until") {
    expectations.lastJdk = std::stoi(value);
  } else if (key == "options") {
    expectations.options = expectations.options + splitWords(value);
  } else if (key == "skip") {
    expectations.skippedModes = expectations.skippedModes + splitWords(value);
  } else if (key.starts_with("expect") || key.starts_with("reject")) {
    throw std::invalid_argument("unknown expectation: " + key);
  }
}

}  // namespace

Expectations parseExpectations(const std::string& source) {
  constexpr std::string_view kOpening = "// ";
  Expectations expectations;
  for (const std::string& line : splitLines(source)) {
    size_t opening = line.find(kOpening);
    if (opening == std::string::npos) continue;
    std::string comment = line.substr(opening + kOpening.size());
    size_t colon = comment.find_first_of(": ");
    if (colon == std::string::npos || comment[colon] != ':') continue;
    addComment(expectations, comment.substr(0, colon),
               comment.substr(std::min(colon + 2, comment.size())));
  }
  return expectations;
}

std::optional<std::string> firstUnmatched(const Words& patterns, const std::string& text) {
  Words lines = splitLines(text);
  auto line = lines.begin();
  for (const std::string& pattern : patterns) {
    line = std::find_if(line, lines.end(), testing::Matches(testing::ContainsRegex(pattern)));
    if (line == lines.end()) return pattern;
    ++line;
  }
  return std::nullopt;
}

}  // namespace breve::test
