// What the heap asks of the folders above it.
#pragma once

#include <cstdint>
#include <optional>

#include "vm/heap/reference_processor.h"

namespace breve {

class StoppedWorld;

// In vm/objects.
[[noreturn]] void throwHeapIsFull(Thread& thread);
// For a length that is negative, or beyond what any heap allows.
[[noreturn]] void throwBadArrayLength(Thread& thread, int32_t length);
ReferenceFields referenceFields();
// The library's clock for soft references, in milliseconds. Nothing until there can be any.
std::optional<int64_t> softReferenceClock();
void setSoftReferenceClock(int64_t milliseconds);

// In vm/classes. Every reference that metadata holds to the heap is a global root, a mirror, or
// reachable from a mirror. The collector treats an object as referring to its class's mirror.
//
// Frees every class whose mirror is dead, and every loader whose weak root has been cleared.
// Called once no dead object's class will be read again.
void unloadClasses(FunctionRef<bool(Object* mirror)> isLive);

// In vm/execution. The live references in the thread's frames, and the mirrors of their methods.
void visitFrameRoots(ThreadState& thread, RootVisitor visit);
// Frees the code that will not run again, so that the objects it names can die.
void freeRetiredCode(const StoppedWorld& world);

}  // namespace breve
