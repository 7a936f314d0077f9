#include "runtime/options/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <limits>
#include <optional>

namespace breve::runtime {
namespace {

constexpr auto kLogTopics = std::to_array<std::pair<std::string_view, LogTopic>>({
    {"jit", LogTopic::kJit},
    {"ic", LogTopic::kInlineCaches},
    {"gc", LogTopic::kGc},
    {"class", LogTopic::kClasses},
    {"cache", LogTopic::kCache},
});

constexpr auto kHotSpotLogTags = std::to_array<std::string_view>(
    {"age", "cds", "codecache", "compilation", "ergo", "exceptions", "heap", "jni", "metaspace",
     "module", "os", "pagesize", "safepoint", "stringdedup", "thread"});

template <typename Number>
std::optional<Number> numberIn(std::string_view text) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && rest == end ? std::optional(number) : std::nullopt;
}

// A selector is TAG[+TAG...][*][=LEVEL]. The first tag decides.
void select(LogRequest& request, std::string_view selector, const Argument& argument) {
  const std::string_view tags = takeUntil(selector, '=');
  if (selector == "off" || selector == "warning" || selector == "error") return;
  const std::string_view tag = tags.substr(0, tags.find_first_of("+*"));
  bool isKnown = std::ranges::find(kHotSpotLogTags, tag) != kHotSpotLogTags.end();
  for (const auto& [name, topic] : kLogTopics) {
    if (tag != name && tag != "all") continue;
    request.topics.push_back(topic);
    isKnown = true;
  }
  if (!isKnown) refuseValue(argument, "a list of jit, ic, gc, class and cache");
}

}  // namespace

void refuseValue(const Argument& argument, std::string_view expected) {
  throw OptionError(fmt::format("Invalid option {}: expected {}", argument.word, expected));
}

size_t parseSize(const Argument& argument) {
  constexpr std::string_view kSuffixes = "kmgt";
  std::string_view digits = argument.value;
  size_t shift = 0;
  if (!digits.empty()) {
    const size_t suffix =
        kSuffixes.find(static_cast<char>(std::tolower(static_cast<unsigned char>(digits.back()))));
    if (suffix != std::string_view::npos) {
      shift = 10 * (suffix + 1);
      digits.remove_suffix(1);
    }
  }
  const auto number = numberIn<size_t>(digits);
  if (!number || *number > size_t{std::numeric_limits<int64_t>::max()} >> shift) {
    refuseValue(argument, "a size such as 512k, 64m or 2g");
  }
  return *number << shift;
}

uint32_t parseCount(const Argument& argument) {
  const auto number = numberIn<int32_t>(argument.value);
  if (!number || *number < 0) refuseValue(argument, "a whole number that is not negative");
  return static_cast<uint32_t>(*number);
}

double parsePercentage(const Argument& argument) {
  const auto number = numberIn<double>(argument.value);
  const bool isInRange = number && *number >= 0 && *number <= 100;
  if (!isInRange) refuseValue(argument, "a number from 0 to 100");
  return *number;
}

LogRequest parseLogRequest(const Argument& argument) {
  std::string_view rest = argument.value;
  LogRequest request;
  for (std::string_view selectors = takeUntil(rest, ':'); !selectors.empty();) {
    select(request, takeUntil(selectors, ','), argument);
  }
  if (rest.starts_with("file=")) takeUntil(rest, '=');
  const bool isQuoted = rest.starts_with('"');
  if (isQuoted) rest.remove_prefix(1);
  request.output = takeUntil(rest, isQuoted ? '"' : ':');
  if (request.output.empty()) request.output = "stderr";
  return request;
}

std::string_view takeUntil(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

}  // namespace breve::runtime
