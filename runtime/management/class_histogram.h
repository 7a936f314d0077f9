// The number and size of each class's reachable instances, in the columns that tools expect of
// jmap.
#pragma once

#include <string>

#include "vm/threads/thread.h"

namespace breve::runtime {

std::string classHistogram(Thread& thread, bool collectsFirst);

}  // namespace breve::runtime
