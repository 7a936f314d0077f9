// Removes jsr and ret by inlining each subroutine into its callers. So the interpreter and the
// compilers never meet them, and each slot has one kind at each instruction.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "vm/classfile/class_file.h"

namespace breve {

struct ExpandedCode {
  std::vector<uint8_t> bytes;  // may be longer than a class file allows
  std::vector<ExceptionHandler> handlers;
  std::vector<uint32_t> originalBci;  // for each byte
};

// Nothing if the code has no jsr or ret. A return address becomes a null reference.
// Loads no class. Throws ClassFileError for code whose subroutines cannot be followed because it
// is unverifiable, or that expands beyond a fixed limit.
std::optional<ExpandedCode> expandSubroutines(const ClassFile& file, const MemberInfo& method);

}  // namespace breve
