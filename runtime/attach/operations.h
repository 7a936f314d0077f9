// What the JDK's attach API asks of a VM, in version 1 of its protocol.
#pragma once

#include <array>
#include <string>

#include "vm/threads/thread.h"

namespace breve::runtime {

struct AttachRequest {
  std::string operation;
  std::array<std::string, 3> arguments;  // empty if unused
};

// A line with the status, and then the output.
std::string answer(Thread& thread, const AttachRequest& request);

}  // namespace breve::runtime
