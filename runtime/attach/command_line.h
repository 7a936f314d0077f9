// The lines that jcmd sends: a command's name, then its options and its arguments.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace breve::runtime {

// Its text is for the user.
struct CommandError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct CommandParameter {
  enum class Form : uint8_t {
    kSwitch,    // -name, or -name=true
    kValue,     // name=value
    kArgument,  // by its position
    kRequiredArgument,
  };

  bool isPositional() const { return form >= Form::kArgument; }

  std::string_view name;
  Form form;
  std::string_view description;
};

// Splits at spaces, but not between quotes, which are dropped. Throws CommandError.
std::vector<std::string> splitCommandLine(std::string_view line);

class CommandArguments {
 public:
  // Throws CommandError. `words` follow the command's name.
  CommandArguments(std::span<const CommandParameter> parameters,
                   std::span<const std::string> words);

  bool isOn(std::string_view name) const { return (*this)[name] == "true"; }

  // Empty if it was not given.
  std::string operator[](std::string_view name) const;

 private:
  std::map<std::string_view, std::string> values_;
};

}  // namespace breve::runtime
