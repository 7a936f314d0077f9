#include "runtime/attach/command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace breve::runtime {

std::vector<std::string> splitCommandLine(std::string_view line) {
  std::vector<std::string> words;
  bool isInWord = false;
  char quote = 0;
  for (const char letter : line) {
    if (quote == 0 && (letter == ' ' || letter == '\t' || letter == '\r')) {
      isInWord = false;
      continue;
    }
    if (!std::exchange(isInWord, true)) words.emplace_back();
    if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw CommandError("a quote is not closed");
  return words;
}

CommandArguments::CommandArguments(std::span<const CommandParameter> parameters,
                                   std::span<const std::string> words) {
  using enum CommandParameter::Form;
  const auto isFree = [&](const CommandParameter& parameter) {
    return parameter.isPositional() && !values_.contains(parameter.name);
  };
  for (const std::string_view word : words) {
    const size_t equals = word.find('=');
    auto parameter = std::ranges::find(parameters, word.substr(0, equals), &CommandParameter::name);
    std::string_view value = equals == std::string_view::npos ? "true" : word.substr(equals + 1);
    if (parameter == parameters.end() ||
        (equals == std::string_view::npos && parameter->form != kSwitch)) {
      parameter =
          word.starts_with('-') ? parameters.end() : std::ranges::find_if(parameters, isFree);
      value = word;
    }
    if (parameter == parameters.end())
      throw CommandError(fmt::format("Unknown argument '{}' in diagnostic command.", word));
    if (parameter->form == kSwitch && value != "true" && value != "false")
      throw CommandError(fmt::format("{} must be true or false", parameter->name));
    values_[parameter->name] = value;
  }
  for (const CommandParameter& parameter : parameters) {
    if (parameter.form == kRequiredArgument && isFree(parameter))
      throw CommandError(fmt::format("The argument '{}' is mandatory.", parameter.name));
  }
}

std::string CommandArguments::operator[](std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? "" : found->second;
}

}  // namespace breve::runtime
