// The frames of a continuation that are not on any thread's stack.
//
// They lie in two arrays of a StackChunk, each used as a stack: an int[] of primitives and an
// Object[] of references. So the collector knows nothing of continuations. A frame's last word is
// the address of its SuspensionPoint, which tells how much lies below it in each array.
#pragma once

#include <vector>

#include "vm/continuations/suspension_point.h"
#include "vm/execution/frame_image.h"
#include "vm/execution/frames.h"

namespace breve {

// Frames on their way into a chunk. The collector does not know of its references.
class FrameBatch {
 public:
  void clear();
  // Newest first.
  void add(const Frame& frame, Suspension suspension);

  // Whether the chunk can take these frames, and would not be mostly unused then.
  bool suits(Object* chunk) const;
  // Gives the chunk arrays that suit. A safepoint, which makes this batch's references stale.
  // Throws StackOverflowError if the frames would take more than the thread's whole stack.
  void resize(Thread& thread, Handle chunk) const;
  void pushOnto(Object* chunk) const;

 private:
  // In the reverse of the chunk's order.
  std::vector<uint32_t> words_;
  std::vector<Object*> references_;
};

// Takes the newest frame out. False if there is none, or no chunk.
bool popFrozenFrame(Object* chunk, FrameImage& image);

// Newest first. Returns false if the visitor did. The chunk may be null.
bool visitFrozenFrames(Object* chunk, FrameVisitor visit);

}  // namespace breve
