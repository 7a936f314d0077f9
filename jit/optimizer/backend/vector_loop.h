// The code of an Op::kVectorLoop.
#pragma once

#include "jit/optimizer/backend/allocation.h"

namespace breve::jit {

void emitVectorLoop(MacroAssembler& code, const Node& node, const Placement& placement);

}  // namespace breve::jit
