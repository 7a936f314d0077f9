// Walking a thread's Java frames, newest first, whichever tier runs them. The thread is the caller
// or is stopped. A native method has a frame; invokeBasic and the linkTo methods have none.
#pragma once

#include <cstdint>

#include "vm/base/function_ref.h"
#include "vm/base/settings.h"
#include "vm/model/handle.h"

namespace breve {

struct Method;
struct Slot;

struct Frame {
  Method* method;
  uint32_t bci;  // in the code as it is executed; see lineNumberAt
  Tier tier;
  const Slot* locals = nullptr;  // while the frame is being visited, and until a safepoint
  // The InterpreterFrame, or the callee of a compiled frame, which the methods inlined there share.
  // Null for a frozen frame.
  void* place = nullptr;
};

// How much is worked out for an optimized frame. Others always show their slots.
enum class FrameDetail : uint8_t {
  kPlace,
  kSlots,  // in which an object that the optimizer removed is null
};

// Returns whether to go on.
using FrameVisitor = FunctionRef<bool(const Frame&)>;

// Those of the current thread as Java sees it, which may be a virtual one.
void forEachFrame(const ThreadState& thread, FrameVisitor visit,
                  FrameDetail detail = FrameDetail::kPlace);
// Those on the thread's stack: a carrier's too, and none that a continuation has yet to get back.
void forEachFrameOnStack(const ThreadState& thread, FrameVisitor visit,
                         FrameDetail detail = FrameDetail::kPlace);

// The number of frames that forEachFrame visits.
size_t frameCount(const ThreadState& thread);

// A live reference local of the frame that forEachFrame visits after `depth` others.
Object* localReference(const ThreadState& thread, size_t depth, uint32_t slot);

}  // namespace breve
