// Integer division by a constant, as shifts and multiplications.
#pragma once

#include "jit/assembler/macro_assembler.h"

namespace breve::jit {

struct Division {
  Kind kind;
  bool wantsRemainder;
  Register dividend;
  int64_t divisor;  // not zero
};

// The three registers are different.
void emitDivisionByConstant(MacroAssembler& code, const Division& division, Register result,
                            Register temporary);

}  // namespace breve::jit
