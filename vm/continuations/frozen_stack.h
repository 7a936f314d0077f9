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

// Frames on their way into a chunk. Their references are held among the thread's local ones.
class FrameBatch {
 public:
  explicit FrameBatch(Thread& thread);
  FrameBatch(const FrameBatch&) = delete;
  FrameBatch& operator=(const FrameBatch&) = delete;
  ~FrameBatch();

  // Newest first. Not a safepoint.
  void add(const Frame& frame, bool awaitsResult);
  // A safepoint. Throws if there is no room, and StackOverflowError if the chunk's frames would
  // overflow the thread's stack.
  void pushOnto(Handle chunk) const;

 private:
  void makeRoom(Handle chunk) const;

  Thread& thread_;
  // Both are in the reverse of the chunk's order.
  std::vector<uint32_t>& words_;
  size_t firstReference_;
};

// Takes the newest frame out. False if there is none, or no chunk.
bool popFrozenFrame(Object* chunk, FrameImage& image);

// Newest first. Returns false if the visitor did. The chunk may be null.
bool visitFrozenFrames(Object* chunk, FrameVisitor visit);

// The entries of the lock stack from `first` on, for library::chunkLocks. Null if there are none.
Array* packLocks(Thread& thread, size_t first);
// Moves them back to the lock stack.
void restoreLocks(Thread& thread, Object* chunk);
// Oldest first. The chunk may be null.
std::vector<Object*> frozenLocks(Object* chunk);

}  // namespace breve
