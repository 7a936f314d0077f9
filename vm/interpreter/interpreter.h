// Running a method from C++ or from compiled code, in whichever tier has it.
#pragma once

#include <span>

#include "vm/execution/frame_image.h"
#include "vm/model/class.h"
#include "vm/threads/thread.h"

namespace breve {

// Where the arguments of the thread's next call go. Null if the interpreter's stack is full.
Slot* placeForArguments(Thread& thread, const Method& method);

// `arguments` is what placeForArguments returned, filled in; null throws StackOverflowError. An
// exception is left pending.
Slot runMethod(Thread& thread, Method& method, Slot* arguments) noexcept;

// The interpreter takes over frames in two calls, pushImages and finishFrames, so that the images
// can be freed between them: a continuation may be suspended during finishFrames, and then no
// destructor runs.
//
// Pushes the frames, given oldest first, and returns how many had room. The newest gets the pending
// exception if there is one, or else `result` if it awaits one.
size_t pushImages(Thread& thread, std::span<const FrameImage> images, Slot result) noexcept;
// Runs the `count` frames that pushImages pushed, and returns the oldest one's result. An exception
// is left pending.
Slot finishFrames(Thread& thread, size_t count) noexcept;

NativeFunction bindNative(Thread& thread, Method& method);

// Binds a native method if need be, and calls it with the arguments in its frame.
inline Slot callNative(Thread& thread, Method& method, Slot* arguments) {
  thread.assertMayReachSafepoint();
  const NativeFunction function = method.native.load(std::memory_order_acquire);
  return (function != nullptr ? function : bindNative(thread, method))(thread, method, arguments);
}

}  // namespace breve
