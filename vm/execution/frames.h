// Walking a thread's Java frames, newest first, whichever tier runs them. The thread is the caller
// or is stopped. A native method has a frame; invokeBasic and the linkTo methods have none.
#pragma once

#include <cstdint>
#include <span>

#include "vm/base/function_ref.h"
#include "vm/base/settings.h"
#include "vm/model/handle.h"
#include "vm/model/slot.h"

namespace breve {

struct Method;

struct Frame {
  Method* method;
  uint32_t bci;  // in the code as it is executed; see lineNumberAt
  Tier tier;
  const Slot* locals = nullptr;  // while the frame is being visited, and until a safepoint
  // The InterpreterFrame, or the callee of a compiled frame, which the methods inlined there share.
  // Null for a frozen frame.
  void* place = nullptr;
  // These last as long as `locals`.
  Object* locked = nullptr;             // by a synchronized method
  std::span<const Slot> operands = {};  // without the arguments of a call that is under way
};

// How much of a Frame is worked out. A frame that is not optimized always shows its locals.
enum class FrameDetail : uint8_t {
  kPlace,
  kSlots,     // the locals and `locked`; an object that the optimizer removed is null
  kOperands,  // those and the operands, which a template frame knows only at a call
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
