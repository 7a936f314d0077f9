// The register conventions of the CPU that Breve is built for.
#pragma once

#if defined(__x86_64__)
#include "jit/x64/registers.h"  // IWYU pragma: export
#else
#include "jit/a64/registers.h"  // IWYU pragma: export
#endif
