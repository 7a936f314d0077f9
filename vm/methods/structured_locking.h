// Proves that a method's monitorenter and monitorexit instructions pair up (JVMS 2.11.10).
#pragma once

#include "vm/methods/control_flow.h"

namespace breve {

// True if on every path each monitorexit releases the monitor that the method entered last, and
// none is held when the method ends. Compilers write code of which this can be shown; the
// interpreter checks any other as it runs.
bool provesStructuredLocking(const ClassFile& file, const ControlFlow& flow);

// For each monitor that is held, oldest first, the locals that are known to refer to its object.
using HeldMonitors = std::vector<std::vector<uint32_t>>;

// Before the instruction at `bci`. None if the proof fails.
HeldMonitors monitorsHeldAt(const ClassFile& file, const ControlFlow& flow, uint32_t bci);

}  // namespace breve
