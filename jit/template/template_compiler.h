// The template JIT: one pass over the bytecode, one template for each family of instructions.
#pragma once

#include <string_view>

#include "jit/code/compiled_method.h"

namespace breve::jit {

struct CompileResult {
  CompiledMethod* compiled = nullptr;
  std::string_view refusal;  // why not
};

// The method has a body. A native method gets code that builds its frame and calls it. Reads only
// what is resolved already, so it runs no Java code and reaches no safepoint.
CompileResult compileWithTemplates(Method& method, bool keepsNotes);

}  // namespace breve::jit
