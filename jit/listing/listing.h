// Compiled code for people to read: machine instructions under the bytecode that they came from.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "jit/assembler/decoder.h"
#include "jit/code/code_notes.h"
#include "jit/code/compiled_method.h"

namespace breve::jit {

struct ListedInstruction {
  uint32_t offset;
  uint32_t length;
  std::string text;                   // with names in place of addresses
  std::string label;                  // if a branch leads here
  std::vector<std::string> comments;  // about the code that starts here
  uint32_t bci;                       // or CodeNotes::Origin::kNoInstruction
  bool isSlowPath;
  uint32_t scope;  // in CodeNotes::scopes, for optimized code
};

// `code` must have notes. Throws std::runtime_error if no decoder is installed.
std::vector<ListedInstruction> listCode(const CompiledMethod& code, Syntax syntax);

const CodeNotes::Origin& originAt(const CodeNotes& notes, uint32_t offset);

std::string describeConstant(const ClassFile& file, PoolIndex index);
// Such as "invokevirtual Shape.area()D".
std::string describeInstruction(const Method& method, uint32_t bci);

// See pattern.h.
bool matchesPattern(const Method& method, std::string_view pattern);

}  // namespace breve::jit
