// Running a method from C++ or from compiled code, in whichever tier has it.
#pragma once

#include <span>

#include "vm/execution/frame_image.h"

namespace breve {

class Thread;
struct Method;

// Where the arguments of the thread's next call go. Null if its slots are used up.
Slot* placeForArguments(Thread& thread, const Method& method);

// `arguments` is that place, filled in; null throws StackOverflowError. An exception is left
// pending.
Slot runMethod(Thread& thread, Method& method, Slot* arguments) noexcept;

// Finishes frames, given oldest first, in the interpreter, and returns the oldest one's result. The
// newest gets the pending exception if there is one, or else `result` if it awaits one. An
// exception is left pending.
Slot resumeFrames(Thread& thread, std::span<const FrameImage> images, Slot result) noexcept;

// Binds a native method if need be, and calls it with the arguments in its frame.
Slot callNative(Thread& thread, Method& method, Slot* arguments);

}  // namespace breve
