// JNI critical sections. Each pins its array, which young collections and cycles leave where it is.
// Only a full collection must wait until there are none, and meanwhile no new one begins.
#pragma once

#include "vm/base/function_ref.h"

namespace breve {

class StoppedWorld;
class Thread;

// Stops the world at a moment when no array is pinned. Does nothing if the caller has pinned one.
void whenNothingIsPinned(Thread& thread, FunctionRef<void(const StoppedWorld&)> body);
bool isAnythingPinned(const StoppedWorld& world);

}  // namespace breve
