// The C library's CPU_FEATURE_ACTIVE, which GLIBC_TUNABLES can also turn off.
#pragma once

using _Bool = bool;            // NOLINT(bugprone-reserved-identifier): this header is written in C
#include <sys/platform/x86.h>  // IWYU pragma: export
