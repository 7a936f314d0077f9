// Verification by type inference (JVMS 4.10.2), for code that has no StackMapTable.
//
// A subroutine is analysed apart for each chain of calls that leads to it, as if it were copied
// into its callers. That needs no bookkeeping of the locals that it touches, and the resulting
// graph is also the plan for really making those copies.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/verifier/checked_method.h"

namespace breve {

// A reachable run of instructions, all covered by the same handlers. Edges are block numbers.
struct FlowBlock {
  struct Catch {
    uint32_t row;  // of the exception table
    uint32_t block;
  };

  uint32_t call = 0;  // which call of a subroutine this copy serves; 0 outside subroutines
  uint32_t start = 0;
  uint32_t end = 0;
  // The last instruction's targets as forEachTarget gives them, then the block that it runs into.
  // A jsr leads only into its subroutine, and a ret to the block after the jsr.
  std::vector<uint32_t> successors;
  std::vector<Catch> catches;
};

// Block 0 is the method's entry. Throws ClassFileError.
std::vector<FlowBlock> inferTypes(CheckedMethod& method);

}  // namespace breve
