// One template for each node, over the same lowered operations as the template JIT's.
#pragma once

#include "jit/code/code_builder.h"
#include "jit/optimizer/backend/allocation.h"

namespace breve::jit {

// Emits the graph, adds the points of `optimized`, and returns the size of the frame.
uint32_t generateCode(const Graph& graph, const Schedule& schedule, CodeBuilder& code,
                      OptimizedCode& optimized);

}  // namespace breve::jit
