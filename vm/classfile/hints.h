// Finds the class library's hints to the VM among a declaration's annotations (JVMS 4.7.16).
#pragma once

#include "vm/classfile/access_flags.h"
#include "vm/classfile/class_file.h"

namespace breve {

// Takes the body of a RuntimeVisibleAnnotations attribute, and stops where that is malformed.
Hints readHints(const ClassFile& file, Bytes annotations);

// The group that a declaration's @Contended names, which may be empty. Nothing if the declaration
// is not @Contended.
std::optional<std::string_view> contentionGroup(const ClassFile& file, AttributeTable attributes);

}  // namespace breve
