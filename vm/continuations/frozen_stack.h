// The frames of a continuation that are not on any thread's stack.
//
// They lie in two arrays of a StackChunk, each used as a stack: an int[] of primitives and an
// Object[] of references. So the collector knows nothing of continuations. A frame's last word is
// the address of its SuspensionPoint, which tells how much lies below it in each array.
#pragma once

#include <vector>

#include "vm/continuations/suspension_point.h"
#include "vm/execution/frames.h"

namespace breve {

// Frames on their way into a chunk. They stay on the stack meanwhile, where the collector sees
// them.
class FrameBatch {
 public:
  FrameBatch();
  FrameBatch(const FrameBatch&) = delete;
  FrameBatch& operator=(const FrameBatch&) = delete;
  ~FrameBatch() { frames_.clear(); }

  // Newest first.
  void add(const SuspensionPoint& point, const Slot* slots) {
    frames_.emplace_back(&point, slots);
    wordCount_ += point.frozenWords();
    referenceCount_ += point.frozenReferences();
    lacksAnchor_ |= point.isCompiled() && !point.codeAnchor;
  }
  // A safepoint, and none may come between `add` and this. Throws if there is no room, and
  // StackOverflowError if the chunk's frames would overflow the thread's stack.
  void pushOnto(Thread& thread, Handle chunk) const;

 private:
  struct Entry {
    const SuspensionPoint* point;
    const Slot* slots;
  };

  void makeRoom(Thread& thread, Handle chunk) const;
  void copyTo(Object* chunk) const;

  std::vector<Entry>& frames_;
  size_t wordCount_ = 0;
  size_t referenceCount_ = 0;
  bool lacksAnchor_ = false;
};

// The point of the newest frame. Null if there is no frame, or no chunk.
const SuspensionPoint* newestFrozenFrame(Object* chunk);
// Takes that frame out. Slots that do not matter at its point are left as they are.
void popFrozenFrame(Object* chunk, Slot* slots);

// Newest first. Returns false if the visitor did. The chunk may be null.
bool visitFrozenFrames(Object* chunk, FrameVisitor visit, FrameDetail detail = FrameDetail::kPlace);

// The entries of the lock stack from `first` on, for library::chunkLocks. Null if there are none.
Array* packLocks(Thread& thread, size_t first);
// Moves them back to the lock stack.
void restoreLocks(Thread& thread, Object* chunk);
// Oldest first. The chunk may be null.
std::vector<Object*> frozenLocks(Object* chunk);

}  // namespace breve
