// The syntax of -XX:CompileCommand and -XX:CompileOnly.
#pragma once

#include <optional>
#include <string_view>

#include "vm/methods/directives.h"

namespace breve::runtime {

// Such as "exclude,a.B::c" or "dontinline a/B.c (I)V". Nothing if it has no effect on Breve.
// Throws OptionError.
std::optional<CompileCommand> parseCompileCommand(std::string_view line);

// The command for an item of -XX:CompileOnly's list, where a class or a ".method" may stand alone.
std::string compileOnlyCommand(std::string_view item);

}  // namespace breve::runtime
