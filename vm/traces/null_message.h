// The message of a NullPointerException that an instruction threw (JEP 358), worded as HotSpot 17
// words it, since programs' tests compare it.
#pragma once

#include <cstdint>
#include <string>

#include "vm/classfile/class_file.h"

namespace breve {

// What the instruction at `bci` could not do and, if it is known, what was null. Empty if the
// instruction has no null check, which includes the constructor call of an explicit `new`.
std::string describeNullFailure(const ClassFile& file, const MemberInfo& method, uint32_t bci);

}  // namespace breve
