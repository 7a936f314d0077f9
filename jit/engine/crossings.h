// Entering compiled code from C++. An exception is left pending.
#pragma once

#include "jit/code/stubs.h"
#include "vm/model/slot.h"

namespace breve::jit {

Slot enterCompiled(Thread& thread, Method& method, const void* code, const Arguments& arguments);

// Through the method's entry, with arguments laid out as locals. Uses the slots up.
Slot callCompiled(Thread& thread, Method& method, Slot* slots);

}  // namespace breve::jit
