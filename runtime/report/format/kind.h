// The kinds of file that the VM and the tools write, and how to tell one by its content.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string_view>

namespace breve::runtime::report {

inline constexpr std::string_view kFormatName = "breve-report";

enum class Subject : uint8_t { kRun, kComparison };
enum class Form : uint8_t { kJson, kPage };

struct Kind {
  Subject subject;
  Form form;

  // Such as "a report of one run".
  std::string_view description() const;
  // Reads no more of the file than it must, as a report may be large.
  bool isKindOf(FILE* file) const;
};

}  // namespace breve::runtime::report
