// Format checking (JVMS 4.8): the rules that a class file must meet beyond being readable.
#pragma once

#include "vm/classfile/class_errors.h"
#include "vm/classfile/class_file.h"

namespace breve {

// Throws ClassFileError.
void checkFormat(const ClassFile& file, const FormatFaults& faults);

}  // namespace breve
