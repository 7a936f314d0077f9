// What exceptions ask of vm/traces, which is above them.
#pragma once

#include "vm/model/class.h"

namespace breve {

// Sets `backtrace` and `depth`, leaving out fillInStackTrace and the throwable's constructors.
// The backtrace keeps the classes of its methods loaded.
void fillInStackTrace(Thread& thread, Handle throwable);

// For a full heap: reserveStackTrace makes room for a short trace in advance, so that
// fillInReservedStackTrace allocates nothing.
void reserveStackTrace(Thread& thread, Handle throwable);
void fillInReservedStackTrace(Thread& thread, Object* throwable);

}  // namespace breve
