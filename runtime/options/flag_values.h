// HotSpot's flags with the values that they have in this run, for scripts and libraries that ask.
#pragma once

#include "runtime/options/hotspot_flags.h"
#include "runtime/options/options.h"

namespace breve::runtime {

enum class FlagOrigin : uint8_t { kDefault, kCommandLine, kChosenByVm, kManagement };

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
  size_t objectAlignment = 8;
};

// The product flags of a JDK, sorted by name.
std::vector<FlagValue> initialFlagValues(int feature);

// The product flags, and any other flag that was given. A flag that has no effect keeps the value
// given, or else HotSpot's default; those that describe the heap and its objects show Breve's real
// values.
std::vector<FlagValue> finalFlagValues(int feature, const Options& options, ChosenSizes sizes);

// In the columns of -XX:+PrintFlagsFinal.
std::string formatFlagTable(std::span<const FlagValue> values);
// The flags that do not have their default values, as options on one line.
std::string formatChangedFlags(std::span<const FlagValue> values);

}  // namespace breve::runtime
