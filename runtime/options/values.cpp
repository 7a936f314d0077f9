#include "runtime/options/values.h"

#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <ctime>

namespace breve::runtime {
namespace {

template <typename Number, typename... Base>
std::optional<Number> numberIn(std::string_view text, Base... base) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number, base...);
  return error == std::errc() && rest == end ? std::optional(number) : std::nullopt;
}

bool takePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

char lowered(char letter) {
  return static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
}

// The JDKs disagree about the widths of many flags, so each may have 64 bits.
std::string parseWholeValue(const HotSpotFlag& flag, Argument argument) {
  const bool isNegative = flag.isSigned() && takePrefix(argument.value, "-");
  const std::optional<uint64_t> number = wholeNumberIn(argument.value);
  if (!number || (flag.isSigned() && *number > uint64_t{INT64_MAX})) {
    refuseValue(argument,
                flag.isSigned() ? "a whole number" : "a whole number that is not negative");
  }
  return fmt::format("{}{}", isNegative ? "-" : "", *number);
}

std::string localTime() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%d_%H-%M-%S", localtime_r(&now, &parts));
  return text.data();
}

std::string expand(std::string_view text, bool isFileName) {
  std::string expanded;
  while (!text.empty()) {
    if (takePrefix(text, "%%")) {
      expanded += '%';
    } else if (takePrefix(text, "%p")) {
      expanded += std::to_string(getpid());
    } else if (isFileName && takePrefix(text, "%t")) {
      static const std::string time = localTime();  // the same in every name
      expanded += time;
    } else if (isFileName && takePrefix(text, "%hn")) {
      expanded += hostName();
    } else {
      expanded += text.front();
      text.remove_prefix(1);
    }
  }
  return expanded;
}

}  // namespace

void refuseValue(const Argument& argument, std::string_view expected) {
  throw OptionError(fmt::format("Invalid option {}: expected {}", argument.word, expected));
}

std::optional<uint64_t> wholeNumberIn(std::string_view text) {
  constexpr std::string_view kSuffixes = "kmgt";
  const int base = takePrefix(text, "0x") || takePrefix(text, "0X") ? 16 : 10;
  const size_t suffix =
      text.empty() ? std::string_view::npos : kSuffixes.find(lowered(text.back()));
  size_t shift = 0;
  if (suffix != std::string_view::npos) {
    shift = 10 * (suffix + 1);
    text.remove_suffix(1);
  }
  const auto number = numberIn<uint64_t>(text, base);
  if (!number || *number > UINT64_MAX >> shift) return std::nullopt;
  return *number << shift;
}

size_t parseSize(const Argument& argument) {
  const auto size = wholeNumberIn(argument.value);
  if (!size || *size > uint64_t{INT64_MAX}) refuseValue(argument, "a size such as 512k, 64m or 2g");
  return *size;
}

uint32_t parseCount(const Argument& argument) {
  const auto number = wholeNumberIn(argument.value);
  if (!number || *number > uint64_t{INT32_MAX}) {
    refuseValue(argument, "a whole number that is not negative");
  }
  return static_cast<uint32_t>(*number);
}

double parseReal(const Argument& argument) {
  const auto number = numberIn<double>(argument.value);
  if (!number || !std::isfinite(*number)) refuseValue(argument, "a number");
  return *number;
}

double parsePercentage(const Argument& argument) {
  const auto number = numberIn<double>(argument.value);
  const bool isInRange = number && *number >= 0 && *number <= 100;
  if (!isInRange) refuseValue(argument, "a number from 0 to 100");
  return *number;
}

std::optional<FlagWord> flagWordIn(std::string_view word) {
  if (!takePrefix(word, "-XX:")) return std::nullopt;
  FlagWord flag;
  // These two also take their value after a colon, and may have none.
  std::string_view afterColon = word;
  flag.name = takeUntil(afterColon, ':');
  if (isAmong(flag.name, "StartFlightRecording FlightRecorderOptions")) {
    flag.value = afterColon;
    return flag;
  }
  if (takePrefix(word, "+")) {
    flag.isOn = true;
  } else if (takePrefix(word, "-")) {
    flag.isOn = false;
  }
  const bool hasValue = word.find('=') != std::string_view::npos;
  flag.name = takeUntil(word, '=');
  if (hasValue) flag.value = word;
  return flag;
}

std::string parseFlagValue(const HotSpotFlag& flag, std::string_view word) {
  const FlagWord given = flagWordIn(word).value_or(FlagWord{});
  if (flag.isSwitch()) {
    if (!given.isOn.has_value() || given.value) {
      refuseValue({word}, fmt::format("-XX:+{0} or -XX:-{0}", flag.name));
    }
    return *given.isOn ? "true" : "false";
  }
  if (given.isOn.has_value() || !given.value) {
    refuseValue({word}, fmt::format("-XX:{}=VALUE", flag.name));
  }
  const Argument argument{word, *given.value};
  if (flag.isText()) return std::string(argument.value);
  return flag.isReal() ? fmt::format("{:f}", parseReal(argument)) : parseWholeValue(flag, argument);
}

std::string expandFileName(std::string_view name) { return expand(name, true); }

std::string expandCommand(std::string_view command) { return expand(command, false); }

std::string hostName() {
  utsname names{};
  return uname(&names) == 0 ? names.nodename : "unknown";
}

bool isAmong(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    if (takeUntil(list, ' ') == word) return true;
  }
  return false;
}

std::string inLowerCase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lowered);
  return lower;
}

}  // namespace breve::runtime
