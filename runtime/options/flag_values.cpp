#include "runtime/options/flag_values.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/options/values.h"

namespace breve::runtime {
namespace {

// Adds the flag if it is not among the values.
FlagValue& valueOf(std::vector<FlagValue>& values, const HotSpotFlag& flag) {
  const auto place = std::ranges::lower_bound(
      values, flag.name, {}, [](const FlagValue& value) { return value.flag.name; });
  if (place != values.end() && place->flag.name == flag.name) return *place;
  return *values.insert(place, {flag, ""});
}

void applyWord(std::vector<FlagValue>& values, std::string_view word) {
  const std::optional<FlagWord> given = flagWordIn(word);
  const std::optional<HotSpotFlag> flag = given ? findHotSpotFlag(given->name) : std::nullopt;
  if (!flag) return;
  FlagValue& known = valueOf(values, *flag);
  const bool adds = flag->isList() && !known.value.empty();
  known.value = (adds ? known.value + '\n' : "") + parseFlagValue(*flag, word);
  known.origin = FlagOrigin::kCommandLine;
}

std::string_view nameOf(FlagOrigin origin) {
  switch (origin) {
    case FlagOrigin::kDefault: return "default";
    case FlagOrigin::kCommandLine: return "command line";
    case FlagOrigin::kChosenByVm: return "ergonomic";
    case FlagOrigin::kManagement: return "management";
  }
}

}  // namespace

std::vector<FlagValue> initialFlagValues(int feature) {
  std::vector<FlagValue> values;
  for (const HotSpotFlag& flag : hotSpotFlags()) {
    if (flag.isProduct() && flag.isInJdk(feature)) {
      values.push_back({flag, std::string(flag.defaultValue)});
    }
  }
  return values;
}

std::vector<FlagValue> finalFlagValues(int feature, const Options& options, ChosenSizes sizes) {
  using enum FlagOrigin;
  std::vector<FlagValue> values = initialFlagValues(feature);
  for (const std::string& word : options.inputArguments) applyWord(values, word);

  const auto state = [&](std::string_view name, const auto& fact, FlagOrigin origin) {
    FlagValue& known = valueOf(values, findHotSpotFlag(name).value());
    const std::string value = fmt::format("{}", fact);
    if (known.value != value || origin == kCommandLine) known = {known.flag, value, origin};
  };
  const auto originOf = [](size_t given) { return given != 0 ? kCommandLine : kChosenByVm; };
  const Settings& given = options.settings;
  state("InitialHeapSize", sizes.initialHeap, originOf(given.initialHeap));
  state("MaxHeapSize", sizes.maxHeap, originOf(given.maxHeap));
  state("ThreadStackSize", sizes.threadStack / 1024, originOf(given.threadStack));
  state("CompactStrings", true, kChosenByVm);
  state("ObjectAlignmentInBytes", sizes.objectAlignment, kChosenByVm);
  state("UseCompressedClassPointers", true, kChosenByVm);
  state("UseCompressedOops", true, kChosenByVm);
  // What -X options set.
  if (given.youngHeap != 0) state("MaxNewSize", given.youngHeap, kCommandLine);
  if (given.topTier == Tier::kInterpreter) state("UseCompiler", false, kCommandLine);
  if (!given.unloadsClasses) state("ClassUnloading", false, kCommandLine);
  if (given.reduceSignals) state("ReduceSignalUsage", true, kCommandLine);
  return values;
}

std::string formatFlagTable(std::span<const FlagValue> values) {
  std::string text = "[Global flags]\n";
  for (const auto& [flag, value, origin] : values) {
    std::string_view items = value;
    std::string_view sign = "=";
    do {
      text += fmt::format("{:>9} {:<39} {:>2} {:<30} {:>20} {{{}}}\n", flag.type, flag.name, sign,
                          takeUntil(items, '\n'), fmt::format("{{{}}}", flag.kind), nameOf(origin));
      sign = "+=";
    } while (!items.empty());
  }
  return text;
}

std::string formatChangedFlags(std::span<const FlagValue> values) {
  std::string text;
  for (const auto& [flag, value, origin] : values) {
    if (origin == FlagOrigin::kDefault) continue;
    if (flag.isSwitch()) {
      text += fmt::format("-XX:{}{} ", value == "true" ? '+' : '-', flag.name);
      continue;
    }
    for (std::string_view items = value; !items.empty();) {
      text += fmt::format("-XX:{}={} ", flag.name, takeUntil(items, '\n'));
    }
  }
  return text + '\n';
}

}  // namespace breve::runtime
