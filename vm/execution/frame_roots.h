// The references in a frame whose slots lie as the interpreter's do. For the collector only.
#pragma once

#include <cstdint>
#include <span>

#include "vm/model/handle.h"
#include "vm/model/slot.h"

namespace breve {

struct Method;

// Visits the locals that hold a reference, and the references
// among `operands`, the lowest slots of the stack as it was before the instruction at `bci`.
void visitSlots(const Method& method, uint32_t bci, Slot* locals, std::span<Slot> operands,
                RootVisitor visit);

// Drops the analyses that visitSlots has kept.
void forgetFrameAnalyses();

}  // namespace breve
