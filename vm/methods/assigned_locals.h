// Which locals hold a value of one kind: those to which the last store on every path was of that
// kind.
//
// That takes in all that verified code may read, and all that a debugger may show. For references
// it tells the roots of a frame that is not optimized. It so keeps an object alive after its last
// use, which programs rely on: a FileLock or a configured Logger is often held only by a local of
// `main`.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "vm/base/function_ref.h"
#include "vm/methods/control_flow.h"

namespace breve {

class AssignedLocals {
 public:
  AssignedLocals(const ControlFlow& flow, Kind kind);

  // Ascending.
  std::vector<uint32_t> before(uint32_t bci) const;

  // Visits each instruction of a reachable block with each local that is assigned before it.
  void forEachIn(const Block& block, FunctionRef<void(uint32_t bci, uint32_t local)> visit) const;

 private:
  // A bit for each of the candidates.
  using Bits = std::vector<uint64_t>;

  void propagate(const Bits& atEntry);
  Bits atStartOf(const Block& block) const;
  void set(Bits& bits, uint32_t local, bool isAssigned) const;
  void forEachSet(const Bits& bits, FunctionRef<void(uint32_t local)> visit) const;
  // False if the instruction is no store.
  bool applyStore(const Instruction& instruction, Bits& bits) const;

  const ControlFlow& flow_;
  Kind kind_;
  std::vector<uint32_t> candidates_;  // the locals that ever get such a value, ascending
  size_t words_ = 0;
  std::vector<uint64_t> atStart_;  // block after block
};

// For each local before the instruction; kVoid if it holds nothing, or the second half of a value.
std::vector<Kind> kindsOfLocals(const ControlFlow& flow, uint32_t bci);

inline constexpr std::array kKindsOfLocals = {Kind::kInt, Kind::kLong, Kind::kFloat, Kind::kDouble,
                                              Kind::kReference};

}  // namespace breve
