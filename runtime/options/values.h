// The values that options take. Each `parse` function throws OptionError for one that is not valid.
#pragma once

#include "runtime/options/hotspot_flags.h"
#include "runtime/options/table.h"
#include "vm/base/text.h"

namespace breve::runtime {

[[noreturn]] void refuseValue(const Argument& argument, std::string_view expected);

// Decimal, or hexadecimal after 0x, with an optional suffix k, m, g or t in either case.
std::optional<uint64_t> wholeNumberIn(std::string_view text);

size_t parseSize(const Argument& argument);
uint32_t parseCount(const Argument& argument);
double parseReal(const Argument& argument);
double parsePercentage(const Argument& argument);

// -XX:+Name, -XX:-Name or -XX:Name=VALUE, taken apart.
struct FlagWord {
  std::string_view name;
  std::optional<bool> isOn;
  std::optional<std::string_view> value;
};
std::optional<FlagWord> flagWordIn(std::string_view word);

// The value that `word` gives the flag, as -XX:+PrintFlagsFinal shows it.
std::string parseFlagValue(const HotSpotFlag& flag, std::string_view word);

// Replaces %p by the process's number, %t by the time, %hn by the host's name, and %% by %.
std::string expandFileName(std::string_view name);
// Replaces only %p and %%.
std::string expandCommand(std::string_view command);
std::string hostName();

// Whether `word` is one of those in `list`, which has spaces between them.
bool isAmong(std::string_view word, std::string_view list);
std::string inLowerCase(std::string_view text);

}  // namespace breve::runtime
