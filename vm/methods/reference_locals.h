// Which locals hold a reference, for the frames that are not optimized.
//
// A local counts if the last store to it on every path was of a reference. That takes in all that
// verified code may read. It also keeps an object alive after its last use, which programs rely on:
// a FileLock or a configured Logger is often held by nothing but a local of `main`.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "vm/methods/control_flow.h"

namespace breve {

class ReferenceLocals {
 public:
  explicit ReferenceLocals(const ControlFlow& flow);

  // Ascending.
  std::vector<uint32_t> before(uint32_t bci) const;

 private:
  // A bit for each of the candidates.
  using Bits = std::vector<uint64_t>;

  void propagate(const Bits& atEntry);
  Bits atStartOf(const Block& block) const;
  void set(Bits& bits, uint32_t local, bool holdsReference) const;
  // False if the instruction is no store.
  bool applyStore(const Instruction& instruction, Bits& bits) const;

  const ControlFlow& flow_;
  std::vector<uint32_t> candidates_;  // the locals that ever get a reference, ascending
  size_t words_ = 0;
  std::vector<uint64_t> atStart_;  // block after block
};

}  // namespace breve
