// The code of an Op::kVectorLoop.
#pragma once

#include "jit/optimizer/backend/allocation.h"

namespace breve::jit {

Demands demandsOfVectorLoop(const Node& node);
void emitVectorLoop(MacroAssembler& code, const Node& node, const Placement& placement);

}  // namespace breve::jit
