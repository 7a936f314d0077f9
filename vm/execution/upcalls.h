// What the walk of frames asks of vm/continuations, which is above it.
#pragma once

#include "vm/execution/frames.h"

namespace breve {

// What forEachFrame does while a continuation is running: it adds the frozen frames, and ends with
// the oldest of a virtual thread, or with that of the continuation of `scope`.
void forEachFrameWithFrozen(const ThreadState& thread, FrameVisitor visit, FrameDetail detail,
                            Object* scope = nullptr);

}  // namespace breve
