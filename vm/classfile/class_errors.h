// The errors with which a class file is refused.
#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "vm/classfile/class_file.h"

namespace breve {

inline constexpr std::string_view kClassFormatErrorName = "java/lang/ClassFormatError";
inline constexpr std::string_view kVerifyErrorName = "java/lang/VerifyError";

template <typename... Arguments>
[[noreturn, gnu::cold, gnu::noinline]] void throwFormatError(
    fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw ClassFileError{kClassFormatErrorName,
                       fmt::format(format, std::forward<Arguments>(arguments)...)};
}

// Throws the ClassFormatErrors of one class file. Programs match some of the messages, so they are
// HotSpot's.
class FormatFaults {
 public:
  explicit FormatFaults(std::string_view className)
      : className_(className.empty() ? "<Unknown>" : className) {}

  std::string_view className() const { return className_; }

  template <typename... Arguments>
  [[noreturn, gnu::cold, gnu::noinline]] void fail(fmt::format_string<Arguments&...> format,
                                                   Arguments... arguments) const {
    throwFormatError("{} in class file {}", fmt::format(format, arguments...), className_);
  }

  template <typename... Arguments>
  void require(bool condition, fmt::format_string<Arguments&...> format,
               Arguments... arguments) const {
    if (!condition) fail(format, arguments...);
  }

 private:
  std::string_view className_;
};

// The number of a constant, for messages and for tables with a row for each.
constexpr uint16_t numberOf(PoolIndex index) { return static_cast<uint16_t>(index); }

}  // namespace breve
