// Names and strings come from class files, and must not command a terminal or break a line.
#pragma once

#include <string>
#include <string_view>

namespace breve::jit {

// Control characters, those that reorder text, and bytes that are not UTF-8 become escapes.
std::string printable(std::string_view text);

}  // namespace breve::jit
