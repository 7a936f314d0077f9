// Checks what every pass must leave true of a graph.
#pragma once

#include <string>

#include "jit/optimizer/ir/graph.h"

namespace breve::jit {

// What is wrong with an ordered graph, or nothing. It checks that
// - each node has the inputs, result, effects and frame state that its operation declares;
// - each value's definition dominates its uses, those in frame states too;
// - each block ends in one terminator, edges go both ways, and none is critical.
std::string findFault(const Graph& graph);

}  // namespace breve::jit
