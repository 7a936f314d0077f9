// Turns the body of a loop into the nodes that do several of its iterations at once.
#pragma once

#include "jit/optimizer/ir/vector_composer.h"
#include "jit/optimizer/passes/vector_candidates.h"
#include "jit/optimizer/reducer.h"
#include "vm/base/function_ref.h"

namespace breve::jit {

// A value that a loop gathers, with one partial result in each lane.
struct Accumulator {
  Node* lanes;
  std::optional<BinaryOperation> operation = {};  // a translation finds it out
};

struct FirstAddress {
  Node* base;  // a long
  int32_t offset = 0;
};

// What a translation needs from before the loop.
struct Surroundings {
  const VectorCandidate& candidate;
  const Reducer& reducer;  // for ranges
  VectorComposer& compose;
  // In the first iteration: the value of a steady node or a counter, and what an access reaches.
  FunctionRef<Node*(Node&)> firstValueOf;
  FunctionRef<FirstAddress(const Node&)> addressOf;
};

// As many iterations as there are lanes, after `done + skipped` others.
struct Iterations {
  uint8_t lanes;
  Node* done;  // a long
  int32_t skipped = 0;
  Node* fewer = nullptr;  // a long, if only that many are to run
};

// Updates the accumulators, which are in the order of the candidate's. False if the CPU cannot do
// it.
bool translate(const Surroundings& surroundings, const Iterations& iterations,
               std::span<Accumulator> accumulators);

// Nothing unless vectors can do it.
std::optional<VectorOperation> lanewise(BinaryOperation operation);

}  // namespace breve::jit
