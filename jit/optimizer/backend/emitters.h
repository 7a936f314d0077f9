// Each operation's machine code, and what that needs of the register allocator.
#pragma once

#include "jit/optimizer/backend/allocation.h"

namespace breve::jit {

class CodeGenerator;

Demands demandsOf(const Node& node);

// Of the generator's node at hand.
void emitOperation(CodeGenerator& out);

}  // namespace breve::jit
