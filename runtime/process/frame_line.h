// A frame as text, made without the Java heap.
#pragma once

#include <string>

#include "vm/execution/frames.h"

namespace breve::runtime {

// As in a thread dump: "\tat a.B.size(B.java:7)\n".
std::string stackTraceLine(const Frame& frame);

}  // namespace breve::runtime
