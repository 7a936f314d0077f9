// Text of the command line and the file system, which is in the locale's encoding.
#pragma once

#include <string>

#include "vm/model/handle.h"

namespace breve {
class Thread;
}

namespace breve::runtime {

Object* newPlatformString(Thread& thread, const std::string& text);
std::string toPlatformText(Thread& thread, Handle string);

}  // namespace breve::runtime
