// An optimized method as bytes that hold no address: its instructions in order, with their
// registers, moves and frame states. Only the last step, which encodes them, is left for the run
// that loads it. That takes the place of relocations, and lets each run use its own CPU's
// instructions.
#pragma once

#include <vector>

#include "jit/optimizer/backend/allocation.h"
#include "jit/optimizer/inquiry.h"

namespace breve::jit {

// Appends to `bytes`. False if the code names something that the transcript has no number for.
bool saveSchedule(Graph& graph, Schedule& schedule, Assumptions& assumptions,
                  const Transcript& transcript, std::vector<uint8_t>& bytes);

// Into an empty graph, for a transcript that holds. Returns its constants, which have yet to be
// anchored.
std::vector<const Node*> loadSchedule(Graph& graph, Schedule& schedule, Assumptions& assumptions,
                                      const Transcript& transcript, const uint8_t* bytes);

}  // namespace breve::jit
