// Every option that has an effect, and what the effect is. hotspot_flags.h has the other flags.
#pragma once

#include <span>
#include <string_view>

#include "runtime/options/options.h"

namespace breve::runtime {

// An option as it was given.
struct Argument {
  std::string_view word;
  std::string_view value = {};  // what follows the option's name
  bool isOn = true;             // false for -XX:-Name
};

enum class OptionForm : uint8_t {
  kExact,   // the name alone
  kValue,   // the name, then a value
  kSwitch,  // -XX:+Name or -XX:-Name; listed with the plus
};

struct OptionSpec {
  std::string_view name;
  OptionForm form;
  void (*apply)(Options& options, const Argument& argument);
  // For the options that --help lists.
  std::string_view placeholder = {};
  std::string_view help = {};
};

// The first entry that matches an option applies.
std::span<const OptionSpec> optionTable();

}  // namespace breve::runtime
