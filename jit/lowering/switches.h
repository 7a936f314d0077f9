// A jump to one of many places, by table or by binary search.
#pragma once

#include <span>

#include "jit/assembler/macro_assembler.h"

namespace breve::jit {

struct SwitchCase {
  int32_t key;
  Label target;
};

// The cases are sorted by key.
void emitSwitch(MacroAssembler& code, Register key, Register temporary,
                std::span<const SwitchCase> cases, Label otherwise);

}  // namespace breve::jit
