// A graph as text, for people and for tests of what the optimizer made of a method.
#pragma once

#include <string>

#include "jit/optimizer/ir/graph.h"

namespace breve::jit {

// A line for each node: its block, its number, the operation with its payload, and its inputs.
std::string describe(const Graph& graph);

}  // namespace breve::jit
