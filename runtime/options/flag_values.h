// HotSpot's flags with the values that they have in this run, for scripts and libraries that ask.
#pragma once

#include "runtime/options/hotspot_flags.h"
#include "runtime/options/options.h"

namespace breve::runtime {

enum class FlagOrigin : uint8_t { kDefault, kCommandLine, kChosenByVm };

struct FlagValue {
  HotSpotFlag flag;
  std::string value;  // a list has a line for each item
  FlagOrigin origin = FlagOrigin::kDefault;
};

// In bytes.
struct ChosenSizes {
  size_t initialHeap;
  size_t maxHeap;
  size_t threadStack;
};

// The product flags of a JDK, sorted by name.
std::vector<FlagValue> initialFlagValues(int feature);

// The same and any other that was given. A flag that has no effect keeps the value given, or else
// HotSpot's default; those that describe the heap and its objects tell the truth about Breve.
std::vector<FlagValue> finalFlagValues(int feature, const Options& options, ChosenSizes sizes);

// In the columns of -XX:+PrintFlagsFinal.
std::string formatFlagTable(std::span<const FlagValue> values);
// Those that are not defaults, as options on one line.
std::string formatChangedFlags(std::span<const FlagValue> values);

}  // namespace breve::runtime
