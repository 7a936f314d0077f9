#include "runtime/options/compile_commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "runtime/options/values.h"

namespace breve::runtime {
namespace {

using Action = CompileCommand::Action;
constexpr size_t kAbsent = std::string_view::npos;

// These tune or trace HotSpot's compilers.
constexpr std::string_view kCommandsWithoutEffect =
    "backgroundcompilation blocklayoutbyfrequency break breakatcompile breakatexecute "
    "clonemapdebug compilethresholdscaling controlintrinsic disableintrinsic dumpinline dumpreplay "
    "help incrementalinlineforcecleanup log maxnodelimit memlimit memstat nortmlockeliding "
    "printcompilation printdebuginfo printdependencies printinlining printintrinsics "
    "printnmethods printoptoassembly printrelocations quiet repeatcompilation replayinline "
    "traceoptooutput traceoptopipelining tracespilling usertmlockeliding vectorize vectorizedebug";

std::optional<Action> actionNamed(std::string_view name) {
  if (name == "exclude") return Action::kExclude;
  if (name == "compileonly") return Action::kCompileOnly;
  if (name == "dontinline") return Action::kDontInline;
  if (name == "inline") return Action::kInline;
  if (name == "blackhole") return Action::kBlackhole;
  if (name == "print" || name == "printassembly") return Action::kPrint;
  return std::nullopt;
}

std::string withSlashes(std::string_view text) {
  std::string name(text);
  std::ranges::replace(name, '.', '/');
  return name;
}

class CommandReader {
 public:
  // Commas and white space part the words, and a descriptor is a word of its own.
  explicit CommandReader(std::string_view line) : line_(line) {
    constexpr std::string_view kSeparators = ", \t\r";
    for (size_t start = line.find_first_not_of(kSeparators); start != kAbsent;) {
      const size_t end = line.find_first_of(", \t\r(", start + 1);
      words_.push_back(line.substr(start, end - start));
      start = line.find_first_not_of(kSeparators, end);
    }
  }

  std::optional<CompileCommand> read() {
    if (words_.empty()) return std::nullopt;
    const std::string name = inLowerCase(take());
    if (name == "option") return readOldForm();
    if (isAmong(name, kCommandsWithoutEffect)) return std::nullopt;
    const std::optional<Action> action = actionNamed(name);
    if (!action) refuse("a command such as exclude, dontinline, inline or compileonly");
    CompileCommand command = takeMethod(*action);
    command.isOn = takeTruth();
    if (!words_.empty()) refuse("nothing but true or false after the method");
    return command;
  }

 private:
  [[noreturn]] void refuse(std::string_view expected) const {
    throw OptionError(fmt::format("Invalid compile command '{}': expected {}", line_, expected));
  }

  std::string_view peek() const { return words_.empty() ? std::string_view() : words_.front(); }

  std::string_view take() {
    const std::string_view word = peek();
    if (!words_.empty()) words_.pop_front();
    return word;
  }

  bool isAtTruth() const { return isAmong(inLowerCase(peek()), "true false"); }
  bool takeTruth() { return !isAtTruth() || inLowerCase(take()) == "true"; }

  NamePattern namePattern(std::string_view text) const {
    if (text.empty()) refuse("a method such as java.lang.String::indexOf");
    NamePattern pattern;
    pattern.hasOpenStart = text.starts_with('*');
    if (pattern.hasOpenStart) text.remove_prefix(1);
    pattern.hasOpenEnd = text.ends_with('*');
    if (pattern.hasOpenEnd) text.remove_suffix(1);
    if (text.find('*') != kAbsent) refuse("* only at the start or the end of a name");
    pattern.text = withSlashes(text);
    return pattern;
  }

  // "a.B::c", "a/B.c" or "a/B c", then perhaps the start of a descriptor.
  CompileCommand takeMethod(Action action, bool isLast = true) {
    std::string_view holder = take();
    std::string_view name;
    const size_t colons = holder.find("::");
    const size_t dot = holder.rfind('.');
    const bool nameFollows = isLast && !peek().empty() && !peek().starts_with('(') && !isAtTruth();
    if (colons != kAbsent) {
      name = holder.substr(colons + 2);
      holder = holder.substr(0, colons);
    } else if (dot != kAbsent && !nameFollows) {
      name = holder.substr(dot + 1);
      holder = holder.substr(0, dot);
    } else {
      name = take();
    }
    CompileCommand command{action, namePattern(holder), namePattern(name)};
    if (peek().starts_with('(')) command.descriptorStart = withSlashes(take());
    return command;
  }

  // "option,METHOD,NAME" or "option,METHOD,TYPE,NAME,VALUE".
  std::optional<CompileCommand> readOldForm() {
    CompileCommand command = takeMethod(Action::kExclude, false);
    if (peek() == "bool") take();
    const std::optional<Action> action = actionNamed(inLowerCase(take()));
    if (!action) return std::nullopt;
    command.action = *action;
    command.isOn = takeTruth();
    return command;
  }

  std::string_view line_;
  std::deque<std::string_view> words_;
};

}  // namespace

std::optional<CompileCommand> parseCompileCommand(std::string_view line) {
  return CommandReader(line).read();
}

std::string compileOnlyCommand(std::string_view item) {
  const bool lacksClass = item.starts_with('.') || item.starts_with("::");
  const bool lacksMethod = item.find("::") == kAbsent && std::ranges::count(item, '.') != 1;
  return fmt::format("compileonly,{}{}{}", lacksClass ? "*" : "", item, lacksMethod ? "::*" : "");
}

}  // namespace breve::runtime
