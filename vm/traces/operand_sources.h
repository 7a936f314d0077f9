// Which instruction pushed each operand of a method: what a helpful null message is built from.
//
// Each instruction is visited once, lowest offset first, so what a backward jump brings to an
// instruction does not reach those after it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "vm/classfile/instruction.h"

namespace breve {

class OperandSources {
 public:
  // Analyses the code as far as the instruction at `goal`.
  OperandSources(const ClassFile& file, const Code& code, uint32_t goal);

  // For the slot that lies `depth` below the top of the stack before the instruction at `bci`.
  // Nothing if it is unknown, or if paths that join disagree. Copies and casts are looked through.
  std::optional<uint32_t> sourceOf(uint32_t bci, uint32_t depth) const;
  // Whether some path to `bci` has stored to the local.
  bool mayBeWritten(uint32_t bci, uint32_t slot) const;

 private:
  struct State {
    std::vector<uint32_t> stack;
    uint64_t writtenLocals = 0;
  };

  bool reach(uint32_t bci, const State& state);

  std::map<uint32_t, State> states_;
};

}  // namespace breve
