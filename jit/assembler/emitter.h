// The emitter of the CPU that Breve is built for.
#pragma once

#if defined(__x86_64__)
#include "jit/x64/emitter.h"  // IWYU pragma: export
#else
#include "jit/a64/emitter.h"  // IWYU pragma: export
#endif
