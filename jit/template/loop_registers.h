// Chooses the locals that a loop keeps in registers from one iteration to the next.
#pragma once

#include <vector>

#include "jit/template/virtual_frame.h"
#include "vm/methods/control_flow.h"

namespace breve::jit {

// Appends them to `chosen`.
void chooseLoopRegisters(const MethodBody& body, const Block& header,
                         std::vector<CachedLocal>& chosen);

}  // namespace breve::jit
