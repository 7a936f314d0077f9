// Running a method from C++ or from compiled code, in whichever tier has it.
#pragma once

#include "vm/execution/slot.h"

namespace breve {

class Thread;
struct Method;

// Where the arguments of the thread's next call go. Null if its slots are used up.
Slot* placeForArguments(Thread& thread, const Method& method);

// `arguments` is that place, filled in; null throws StackOverflowError. An exception is left
// pending.
Slot runMethod(Thread& thread, Method& method, Slot* arguments) noexcept;

// Binds a native method if need be, and calls it with the arguments in its frame.
Slot callNative(Thread& thread, Method& method, Slot* arguments);

}  // namespace breve
