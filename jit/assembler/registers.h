// The register conventions of the CPU that Breve is built for.
#pragma once

#if defined(__x86_64__)
#include "jit/assembler/x64/registers.h"  // IWYU pragma: export
#else
#include "jit/assembler/a64/registers.h"  // IWYU pragma: export
#endif
