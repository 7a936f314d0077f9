// Optimized code that is not in the code cache yet: just generated, or read from an earlier run.
#pragma once

#include <vector>

#include "jit/assembler/machine_code.h"
#include "jit/code/optimized_code.h"
#include "jit/code/referent.h"

namespace breve::jit {

struct GeneratedCode {
  std::vector<std::byte> bytes;
  std::vector<Relocation> relocations;
  std::vector<Referent> referents;  // of the relocations' symbols: see indexOf(Symbol)
  std::vector<Site> sites;
  uint32_t frameSize = 0;

  // For OptimizedCode.
  std::vector<InlinedScope> scopes;
  std::vector<Point> points;
  std::vector<uint8_t> states;
  std::vector<Referent> namedInStates;
};

}  // namespace breve::jit
