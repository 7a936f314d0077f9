// Reports as JSON. A report that fromJson returns is safe to follow: all its indices are in range.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "runtime/report/format/report.h"

namespace breve::runtime::report {

// Raised only for a change that older readers would misread. They skip members that are new.
inline constexpr uint32_t kFormatVersion = 1;

struct FormatError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Text may be in modified UTF-8.
std::string toJson(const Report& report);
// Throws FormatError.
Report fromJson(std::string_view text);

}  // namespace breve::runtime::report
