// The values that options take. Each function throws OptionError for one that is not valid.
#pragma once

#include "runtime/options/table.h"

namespace breve::runtime {

[[noreturn]] void refuseValue(const Argument& argument, std::string_view expected);

// Bytes, with an optional suffix k, m, g or t in either case.
size_t parseSize(const Argument& argument);
uint32_t parseCount(const Argument& argument);
double parsePercentage(const Argument& argument);

// -Xlog's SELECTORS[:OUTPUT[:...]]. Selectors for what only HotSpot logs select nothing.
LogRequest parseLogRequest(const Argument& argument);

// Removes from `text` what comes before `separator`, and the separator, and returns the former.
std::string_view takeUntil(std::string_view& text, char separator);

}  // namespace breve::runtime
