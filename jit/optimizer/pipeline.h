// The passes between building a graph and allocating its registers, in their order.
#pragma once

#include "jit/optimizer/inquiry.h"

namespace breve::jit {

// `graph` is as the builder has left it. A safepoint.
void runPasses(Graph& graph, Inquiry& inquiry, const Method& method);

}  // namespace breve::jit
