#include "runtime/options/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <optional>

#include "runtime/options/compile_commands.h"
#include "runtime/options/values.h"
#include "vm/base/text.h"

namespace breve::runtime {
namespace {

constexpr std::string_view kFlag = "-XX:";
constexpr std::string_view kFlagOn = "-XX:+";
constexpr std::string_view kFlagOff = "-XX:-";

bool isSwitch(std::string_view word) {
  return word.starts_with(kFlagOn) || word.starts_with(kFlagOff);
}

std::optional<Argument> match(const OptionSpec& spec, std::string_view word) {
  switch (spec.form) {
    case OptionForm::kExact:
      if (word == spec.name) return Argument{word};
      break;
    case OptionForm::kValue:
      if (word.starts_with(spec.name)) return Argument{word, word.substr(spec.name.size())};
      break;
    case OptionForm::kSwitch:
      if (isSwitch(word) && word.substr(kFlagOn.size()) == spec.name.substr(kFlagOn.size())) {
        return Argument{word, {}, word.starts_with(kFlagOn)};
      }
      break;
  }
  return std::nullopt;
}

// False if HotSpot has no such flag. Throws OptionError if the value does not have its type.
bool checkHotSpotFlag(std::string_view word) {
  const std::optional<FlagWord> given = flagWordIn(word);
  const std::optional<HotSpotFlag> flag = given ? findHotSpotFlag(given->name) : std::nullopt;
  if (flag) parseFlagValue(*flag, word);
  return flag.has_value();
}

// False if the option is unknown.
bool applyOption(Options& options, std::string_view word) {
  for (const OptionSpec& spec : optionTable()) {
    if (const auto argument = match(spec, word)) {
      spec.apply(options, *argument);
      checkHotSpotFlag(word);
      return true;
    }
  }
  return checkHotSpotFlag(word);
}

void applyLegacyFlags(Options& options) {
  const LegacyFlags& legacy = options.legacy;
  Settings& chosen = options.settings;
  if (!chosen.maxRamPercentage) chosen.maxRamPercentage = legacy.maxRamPercentage;
  if (!chosen.smallRamPercentage) chosen.smallRamPercentage = legacy.smallRamPercentage;
  if (!chosen.initialRamPercentage) chosen.initialRamPercentage = legacy.initialRamPercentage;
  if (!chosen.maxRamPercentage && legacy.aggressiveHeap) chosen.maxRamPercentage = 50;

  if (legacy.stopsAtInterpreter) chosen.topTier = Tier::kInterpreter;
  if (!legacy.inlines) options.addCompileCommand("dontinline,*::*");
  if (legacy.printsAssembly) options.addCompileCommand("print,*::*");

  if (legacy.printsCompilation) requestFor(options.logs, "stderr").topics.set(LogTopic::kJit, true);
  if (!legacy.gcLogFile.empty()) {
    LogRequest& request = requestFor(options.logs, legacy.gcLogFile);
    request.topics.set(LogTopic::kGc, true);
    if (legacy.rotatesGcLog) request.rotation = legacy.gcLogRotation;
  } else if (legacy.printsGc || legacy.printsGcDetails) {
    requestFor(options.logs, "stderr").topics.set(LogTopic::kGc, true);
  }
}

std::string nearestOption(std::string_view word) {
  constexpr size_t kLongestName = 64;  // longer than any known one; bounds the work
  const size_t equals = word.find('=');
  const std::string_view name = word.substr(0, equals < kLongestName ? equals + 1 : kLongestName);
  // A flag is suggested in the form in which it was written.
  const std::string_view flagPrefix = isSwitch(word) ? word.substr(0, kFlagOn.size()) : kFlag;
  std::vector<std::string> known;
  for (const OptionSpec& spec : optionTable()) {
    known.emplace_back(spec.name);
    if (spec.form == OptionForm::kSwitch && isSwitch(word)) {
      known.back().replace(0, kFlagOn.size(), flagPrefix);
    }
  }
  for (const HotSpotFlag& flag : hotSpotFlags()) {
    known.push_back(flag.isSwitch()
                        ? fmt::format("{}{}", isSwitch(word) ? flagPrefix : kFlagOn, flag.name)
                        : fmt::format("{}{}=", kFlag, flag.name));
  }
  return *std::ranges::min_element(
      known, {}, [&](const std::string& candidate) { return editDistance(name, candidate); });
}

// The last such switch decides, also for the words before it.
bool asksToIgnoreUnknown(std::span<const std::string> words) {
  bool asks = false;
  for (const std::string_view word : words) {
    if (isSwitch(word) && word.substr(kFlagOn.size()) == "IgnoreUnrecognizedVMOptions") {
      asks = word.starts_with(kFlagOn);
    }
  }
  return asks;
}

// Some switches act on one sign only, so the opposite one could not undo them by itself.
bool isUndoneBy(std::string_view word, std::span<const std::string> later) {
  constexpr size_t kNameStart = std::string_view("-XX:+").size();
  if (!word.starts_with("-XX:+") && !word.starts_with("-XX:-")) return false;
  const std::string opposite =
      fmt::format("-XX:{}{}", word[kNameStart - 1] == '+' ? '-' : '+', word.substr(kNameStart));
  return std::ranges::find(later, opposite) != later.end();
}

bool isFromLauncher(std::string_view word) {
  return word.starts_with("-Djava.class.path=") || word.starts_with("-Dsun.java.command=") ||
         word.starts_with("-Dsun.java.launcher");
}

}  // namespace

Options parseOptions(std::span<const std::string> words, bool ignoreUnknown) {
  const bool ignoreAll = asksToIgnoreUnknown(words);
  Options options;
  for (size_t next = 0; const std::string& word : words) {
    if (!isFromLauncher(word)) options.inputArguments.push_back(word);
    if (isUndoneBy(word, words.subspan(++next))) continue;
    if (applyOption(options, word) || ignoreAll) continue;
    if (ignoreUnknown && (word.starts_with("-X") || word.starts_with('_'))) continue;
    throw OptionError(
        fmt::format("Unrecognized option: {}\nDid you mean {}?", word, nearestOption(word)));
  }
  if (options.settings.maxHeap != 0 && options.settings.initialHeap > options.settings.maxHeap) {
    throw OptionError("The initial heap size (-Xms) is larger than the maximum (-Xmx)");
  }
  applyLegacyFlags(options);
  if (options.settings.topTier == Tier::kInterpreter) options.settings.compileAtFirstCall = false;
  return options;
}

void Options::addCompileCommand(std::string_view line) {
  try {
    if (auto parsed = parseCompileCommand(line)) compileCommands.push_back(*std::move(parsed));
  } catch (const OptionError& error) {
    compileCommandErrors.emplace_back(error.what());
  }
}

std::vector<std::string> splitOptionWords(std::string_view text, Comments comments) {
  std::vector<std::string> words;
  bool inWord = false;
  char quote = 0;
  bool inComment = false;
  for (const char letter : text) {
    if (letter == '#' && !inWord && comments == Comments::kAfterHash) inComment = true;
    if (letter == '\n') inComment = false;
    if (inComment) continue;
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      inWord = false;
      continue;
    }
    if (!inWord) words.emplace_back();
    inWord = true;
    if (letter == quote) {
      quote = 0;
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw OptionError(fmt::format("Unmatched quote in the options {}", text));
  return words;
}

std::string describeOptions() {
  std::string text;
  for (const OptionSpec& spec : optionTable()) {
    if (spec.help.empty()) continue;
    text +=
        fmt::format("    {:<34}{}\n", fmt::format("{}{}", spec.name, spec.placeholder), spec.help);
  }
  return text;
}

}  // namespace breve::runtime
