// What a Java test program says about itself in comments. tests/java/README.md lists them.
#pragma once

#include <climits>
#include <optional>

#include "tests/harness/process.h"

namespace breve::test {

struct Expectations {
  Words options;
  Words skippedModes;
  int lastJdk = INT_MAX;
  int status = 0;
  std::string output;
  Words errorPatterns;
  Words logPatterns;
  Words rejectedLogPatterns;
};

// Throws std::invalid_argument at a comment that looks like an expectation and is none.
Expectations parseExpectations(const std::string& source);

// The first of the POSIX extended `patterns` with no match after the line that matched the last.
std::optional<std::string> firstUnmatched(const Words& patterns, const std::string& text);

}  // namespace breve::test
