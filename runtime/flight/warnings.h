// What goes wrong in a recording never stops the program.
#pragma once

#include <fmt/core.h>

#include <string_view>

#include "runtime/process/messages.h"

namespace breve::runtime::flight {

inline void warn(std::string_view message) {
  writeMessage(stderr, fmt::format("breve: Flight Recorder: {}\n", message));
}

}  // namespace breve::runtime::flight
